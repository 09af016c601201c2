package report

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/podmend/podmend/internal/rules/finding"
)

var (
	githubMessage  = strings.NewReplacer("%", "%25")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")

	githubCommands = map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Info: "notice"}
)

// WriteGitHub writes a workflow command for each finding, which GitHub Actions shows as an annotation.
func (r *Report) WriteGitHub(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, e := range r.condensed() {
		fmt.Fprintf(out, "::%s %s::%s\n", githubCommands[e.Level()], e.githubProperties(), githubMessage.Replace(Plain(e.fullMessage())))
	}
	summary := r.tally().checked() + " " + r.tally().followed()
	if len(r.unknownImages) > 0 {
		summary += " " + r.unknownImagesNote()
	}
	fmt.Fprintf(out, "::notice title=podmend::%s\n", githubMessage.Replace(Plain(summary)))
	return out.Flush()
}

func (e *entry) githubProperties() string {
	var place string
	if p := e.filePosition(e.At); p.File != Stdin {
		place = "file=" + githubProperty.Replace(Plain(filepath.ToSlash(p.File))) + ","
		if p.Line > 0 {
			place += fmt.Sprintf("line=%d,col=%d,endColumn=%d,", p.Line, p.Column, p.Column+max(p.Width, 1)-1)
		}
	}
	return place + "title=podmend " + githubProperty.Replace(e.Rule)
}

// fullMessage is for formats that have no other place for the resource's name.
func (e *entry) fullMessage() string {
	if e.By != "" {
		return e.describe(e.Owner) + ", deployed by " + e.By + ": " + e.Message()
	}
	if e.Build != nil && e.Place == nil {
		return e.describe(e.Owner) + " (built from " + e.Build.Name() + "): " + e.Message()
	}
	return e.describe(e.Owner) + ": " + e.Message()
}
