package deployed

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

// imageThatRuns returns the image of the container whose command or arguments a value is a part of.
func imageThatRuns(v manifest.Value) manifest.Value {
	for ; v.Valid(); v = v.Parent() {
		if key := v.Key(); key == "command" || key == "args" {
			return v.Parent().Get("image")
		}
	}
	return manifest.Value{}
}

// showImage adds to a finding about an image the place where the deployment sets that, if it is in another file.
func (a *App) showImage(f *finding.Finding) {
	image := manifest.Span{Value: imageThatRuns(f.At.Value)}
	r := a.renderings[f.Owner.Original()]
	if r == nil || image.Text() == "" || !strings.Contains(f.Problem, image.Text()) || a.renderings[f.At.Resource().Original()] != r {
		return
	}
	if file := r.locate(image).File; file != "" && file != a.Locate(f.At).File {
		f.Related = append(slices.Clip(f.Related), finding.Related{At: image, Note: "the image is set here"})
	}
}
