package generate

import (
	"fmt"
	"strings"

	"github.com/podmend/podmend/e2e/kubelet/internal/standin"
)

// drawListening returns images whose application takes its port from NAME_PORT. The default
// stands in the image's variables, in its entrypoint script, or only in the program.
func drawListening(d dice) []image {
	const count = 5
	var images []image
	for n := range count {
		name := pick(d, appNames...)
		i := image{Image: standin.Image{Base: standin.Alpine}, app: "/usr/local/bin/" + name}
		i.Name = fmt.Sprintf("%s/team/listening-%d:1.%d", standin.PublicRegistry, n, d.IntN(20))
		i.Entrypoint, i.Files = []string{i.app}, []standin.File{standin.Program(i.app, standin.Static)}
		variable := strings.ToUpper(name) + "_PORT"
		switch n {
		case 0, 1:
			i.Env = []string{variable + "=8080"}
		case 2, 3:
			i.Entrypoint = []string{"/entrypoint"}
			i.Files = append(i.Files, standin.Script("/entrypoint", fmt.Sprintf("#!/bin/sh\nexport %s=\"${%[1]s:-8080}\"\nexec %s \"$@\"\n", variable, name)))
		}
		images = append(images, i)
	}
	return images
}

// addNeighbour puts a Service beside the pod, often under the name of its application.
func (p *draft) addNeighbour(app image) {
	p.setMain(app)
	p.main.Args = p.words(p.args...)
	p.place(object("Service", pick(p.dice, app.appName(), app.appName(), app.appName()+"-http"), namespace,
		fmt.Sprintf("spec: {%sselector: {app: app}, ports: [{port: 8080}]}", usually(p.dice, "", "clusterIP: None, "))))
	switch p.IntN(6) {
	case 0:
		p.spec.EnableServiceLinks = new(false)
	case 1:
		p.main.setEnv(strings.ToUpper(app.appName())+"_PORT", "8080")
	}
}
