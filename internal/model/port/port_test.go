package port

import (
	"testing"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
)

func TestNamed(t *testing.T) {
	for name, want := range map[string]string{
		"dns-udp": UDP, "http3": UDP, "metrics-udp": UDP, "dns-tcp": TCP,
		"udp-metrics": "", "quickstart": "", "tcp-udp": "", "http": "",
	} {
		if got := (Port{Name: name}).Named(); got != want {
			t.Errorf("%s names %q, want %q", name, got, want)
		}
	}
}

func TestPeersStayWithinTheSelectorAndTheNamespace(t *testing.T) {
	pod := func(namespace, app, protocol string) string {
		return "---\n{apiVersion: v1, kind: Pod, metadata: {name: " + app + ", namespace: " + namespace + ", labels: {app: " + app + "}}, " +
			"spec: {containers: [{name: c, image: i, ports: [{name: dns, containerPort: 53, protocol: " + protocol + "}]}]}}\n"
	}
	stream, err := manifest.Parse("input.yaml",
		"{apiVersion: v1, kind: Service, metadata: {name: s, namespace: a}, spec: {selector: {app: dns}, ports: [{port: 5353, targetPort: dns}]}}\n"+
			pod("a", "dns", UDP)+pod("a", "other", TCP)+pod("b", "dns", SCTP))
	if err != nil {
		t.Fatal(err)
	}
	wiring, service := WiringOf(inventory.New(stream.Resources(), inventory.Options{}).View()), OfService(stream.Resources()[0])[0]
	peers := wiring.Peers(service)
	if len(peers) != 1 || peers[0].Protocol != UDP {
		t.Fatalf("the Service leads to %v", peers)
	}
	if back := wiring.Peers(peers[0]); len(back) != 1 || back[0].Number != service.Number {
		t.Errorf("the container is reached from %v", back)
	}
	if meant := wiring.Meant(service); meant != UDP {
		t.Errorf("the Service's port is meant to be %q", meant)
	}
}
