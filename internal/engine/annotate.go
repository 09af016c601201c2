package engine

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

const (
	findingsAnnotation = "podmend.dev/findings"
	repairedPrefix     = "repaired "
	// maxAnnotation stays far below the 256 KiB that all of an object's annotations may take.
	maxAnnotation = 16 << 10
)

// annotate writes each resource's findings on it, one a line, for hosts that
// show nothing else. The pod template stays as it is, so no pod restarts.
func annotate(resources []*manifest.Resource, findings []finding.Finding) []*manifest.Resource {
	lines := map[*manifest.Resource][]string{}
	for _, f := range findings {
		prefix := f.Severity.String() + " "
		if f.Applied {
			prefix = repairedPrefix
		}
		line := strings.Join(strings.Fields(prefix+f.Rule+": "+f.Message()), " ")
		lines[f.Owner.Original()] = append(lines[f.Owner.Original()], line)
	}
	annotated := slices.Clone(resources)
	for i, r := range resources {
		old := r.Annotation(findingsAnnotation)
		text := annotationText(old, lines[r.Original()])
		if text == old || workload.IsEncrypted(r) {
			continue
		}
		field := r.Root().Get("metadata", "annotations", findingsAnnotation)
		edit := manifest.Set(field, manifest.String(text))
		if text == "" {
			edit = manifest.Delete(field)
		}
		// Annotations that are shared with the template, or are no map, stay as they are.
		if edited, err := r.Apply(edit); err == nil {
			annotated[i] = edited
		}
	}
	return annotated
}

// annotationText keeps the repairs of an earlier run, which this run can no
// longer find: otherwise a second run would change the output.
func annotationText(old string, lines []string) string {
	for line := range strings.SplitSeq(old, "\n") {
		if strings.HasPrefix(line, repairedPrefix) {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	var kept []string
	size := 0
	for _, line := range slices.Compact(lines) {
		if size += len(line) + 1; size > maxAnnotation {
			break
		}
		kept = append(kept, line)
	}
	return strings.Join(kept, "\n")
}
