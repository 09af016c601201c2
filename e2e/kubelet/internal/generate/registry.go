package generate

import (
	"fmt"
	"strings"

	"github.com/podmend/podmend/e2e/kubelet/internal/standin"
)

// drawCrossBuilt returns images that were built for another architecture, too or instead.
func drawCrossBuilt(d dice) []image {
	var images []image
	for n, builds := range []standin.Builds{standin.IndexOfBoth, standin.IndexOfBoth, standin.IndexOfForeign, standin.ForeignBuild} {
		// This base has no programs, which would be this machine's in any build.
		i := image{Image: standin.Image{Base: standin.Scratch, Builds: builds}}
		i.drawApp(d)
		i.Name = fmt.Sprintf("%s/team/cross-%d:1.%d", standin.PublicRegistry, n, d.IntN(20))
		images = append(images, i)
	}
	return images
}

// retypeImage has the author write the image's name from memory.
func (p *draft) retypeImage() {
	repository, tag, _ := strings.Cut(p.app.Name, ":")
	otherStyle, hadV := strings.CutPrefix(tag, "v")
	if !hadV {
		otherStyle = "v" + tag
	}
	repository = usually(p.dice, repository, repository, repository+"s", strings.Replace(repository, "/team/", "/Team/", 1))
	p.main.Image = repository + ":" + usually(p.dice, tag, otherStyle, otherStyle, tag+"1", tag+"-alpine")
}
