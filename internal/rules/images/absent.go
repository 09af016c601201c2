package images

import (
	"fmt"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var absentRule = &rule.Rule{
	Name:   "image-absent",
	Family: "image",
	Step:   finding.Pull,
	Pod:    checkAbsent,
	Doc: rule.Doc{
		Finds: "An image whose tag, digest or repository its registry does not have.",
		Why: "The kubelet cannot pull it. Tags are often written with a `v` too many or too few, or before the release's image is pushed. " +
			"It is an error with `--pull`, and a warning from a lock, since the image may have been pushed since.",
		Repair: "Names the nearest tag. Where that differs only in spelling, it is written, which is unsafe.",
		Limits: "It needs `--pull` or a lock. A refusal proves nothing, and Docker Hub and others refuse a repository that does not exist. " +
			"Nor does absence from a mirror or an OCI layout. Silent with `imagePullPolicy: Never`. " +
			"A warning for an operator's own container, and for a tag in capitals that a later step may replace, such as `IMAGE_TAG`.",
		Example: `apiVersion: podmend.dev/v1alpha1
kind: ImageLock
metadata:
  name: podmend-lock
spec:
  images:
    - name: registry.example.com/web:v2.6.0
      absent: tag
      nearest: 2.6.0
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: registry.example.com/web:v2.6.0
`,
	},
}

func checkAbsent(p *rule.Pass, pod *workload.Pod) {
	for _, c := range pulling(pod) {
		found := p.Images.Lookup(c.Image)
		if found.Absent == "" {
			continue
		}
		ref, _ := image.ParseRef(c.Image) // the store knows it, so it is a name
		// An operator adds its own version to a bare repository.
		if isManagedByOperator(c) && found.Absent == image.Tag && !strings.HasSuffix(c.Image, ":"+ref.Tag) {
			continue
		}
		p.Report(absent(c, ref, found))
	}
}

// mayBeReplaced reports whether a tag looks like a word that a pipeline replaces, and not like a slip.
func mayBeReplaced(tag string, found image.Image) bool {
	isWordInCapitals := tag == strings.ToUpper(tag) && !strings.ContainsAny(tag, "0123456789")
	return found.Absent == image.Tag && found.Nearest == "" && isWordInCapitals
}

func absent(c *workload.Container, ref image.Ref, found image.Image) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Container: c.Name, At: rule.At(c.Repository),
		Symptom: finding.ImagePullFailed,
	}
	what := map[image.Part]string{
		image.Repository: fmt.Sprintf("no repository %s", ref.Repository),
		image.Tag:        fmt.Sprintf("no tag %s of %s", ref.Tag, ref.Repository),
		image.Digest:     fmt.Sprintf("no image with that digest in %s", ref.Repository),
	}[found.Absent]
	if found.Fresh {
		f.Problem = fmt.Sprintf("The image of container %s cannot be pulled: %s has %s.", c.Name, ref.Registry, what)
		f.Otherwise = "Correct the name, or push the image."
	} else {
		f.Problem = fmt.Sprintf("The image of container %s may not exist: when it was last read, %s had %s.", c.Name, ref.Registry, what)
		f.Otherwise = "Correct the name. If the image was pushed since, or only shows after a login, run `podmend lock` again."
	}
	if found.Fresh && !isManagedByOperator(c) && !mayBeReplaced(ref.Tag, found) {
		f.Severity = finding.Error
	}
	if found.Nearest == "" {
		return f
	}
	f.Problem += fmt.Sprintf(" The nearest tag is %s.", found.Nearest)
	if written := c.ImageField.Text(); image.Respells(ref.Tag, found.Nearest) && strings.HasSuffix(written, ":"+ref.Tag) {
		tag := manifest.Span{Value: c.ImageField, Start: len(written) - len(ref.Tag), End: len(written)}
		f.Repair = rule.UnsafeRepair("use the tag "+found.Nearest, manifest.Replace(tag, found.Nearest))
	}
	return f
}
