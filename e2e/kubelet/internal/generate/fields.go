package generate

import "fmt"

// addPlainFields fills in fields that nothing but the API server's validation reads.
func (p *draft) addPlainFields() {
	p.oddness = 12 // Five choices follow, and most pods should get all of them right.
	p.main.Name = usually(p.dice, "app", "App", "my_app", "app.v2")
	p.main.Strays = map[string]string{usually(p.dice, "terminationMessagePolicy", "terminationMesagePolicy", "terminationmessagePolicy"): "File"}
	p.main.Env = append(p.main.Env, raw("{name: WORKERS, value: %s}", usually(p.dice, pick(p.dice, `"4"`, `"true"`, "many"), "4", "true", "0.5")))
	p.main.Resources = raw("{requests: {memory: %s}, limits: {memory: 128Mi}}", usually(p.dice, pick(p.dice, "64Mi", "64M", "128Mi"), "64MB", "64mi", "256Mi"))
	p.main.Ports = raw("[{name: %s, containerPort: %s}]",
		usually(p.dice, pick(p.dice, "http", "http-metrics"), "prometheus-metrics", "HTTP", "http_web"),
		fmt.Sprintf(usually(p.dice, "%d", `"%d"`, "%d0"), p.port()))
}
