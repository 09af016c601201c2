package apiserver

import (
	"cmp"
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podmend/podmend/internal/manifest"
)

func parse(tb testing.TB, text string) *manifest.Resource {
	tb.Helper()
	stream, err := manifest.Parse("test", text)
	if err != nil {
		tb.Fatal(err)
	}
	return stream.Resources()[0]
}

// A slip in the table would silently check nothing.
func TestConstraintsNameRealFields(t *testing.T) {
	objects := map[string]*Shape{}
	var visit func(*Shape)
	visit = func(s *Shape) {
		if s.Elem != nil {
			visit(s.Elem)
		} else if name := s.goType.Name(); s.Form == Object && objects[name] == nil {
			objects[name] = s
			for f := range s.Fields() {
				visit(f.Shape)
			}
		}
	}
	for _, k := range Kinds() {
		visit(k.Shape())
	}
	exists := func(object, field string) {
		if s := objects[object]; s == nil || s.Field(field) == nil {
			t.Errorf("there is no field %s.%s", object, field)
		}
	}
	// Decoding refuses a type that is listed twice.
	var withFields, withChoice map[string]manifest.Value
	if err := cmp.Or(constraints().Fields.Decode(&withFields), constraints().Choices.Decode(&withChoice)); err != nil {
		t.Fatal(err)
	}
	for object := range withFields {
		fields, _ := constraints().about(object)
		for field, c := range fields {
			exists(object, field)
			for _, condition := range []condition{c.RequiredIf, c.OnlyIf, c.KeptIf} {
				for sibling := range condition {
					exists(object, sibling)
				}
			}
			if c.Unique != "" && c.Unique != "." {
				exists(objects[object].Field(field).Shape.Elem.goType.Name(), c.Unique)
			}
		}
	}
	for object := range withChoice {
		_, choice := constraints().about(object)
		for _, field := range choice.Of {
			exists(object, field)
		}
	}
}

func TestDecode(t *testing.T) {
	const spec = `
kind: Pod
spec:
  hostPID: yes
  nodeSelector: {zone: a}
  securityContext: {runAsUser: 0}
  unknown: 1
  volumes: [{name: v, secret: {secretName: s, defaultMode: 0400}}]
  containers:
    - name: app
      resources: {limits: {memory: 1Gi}}
      livenessProbe: {httpGet: {port: http}}
      readinessProbe: {tcpSocket: {port: 80}}
`
	want := corev1.PodSpec{
		HostPID: true, NodeSelector: map[string]string{"zone": "a"}, SecurityContext: &corev1.PodSecurityContext{RunAsUser: new(int64(0))},
		Volumes: []corev1.Volume{{Name: "v", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "s", DefaultMode: new(int32(256))}}}},
		Containers: []corev1.Container{{
			Name:           "app",
			Resources:      corev1.ResourceRequirements{Limits: corev1.ResourceList{"memory": resource.MustParse("1Gi")}},
			LivenessProbe:  &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Port: intstr.FromString("http")}}},
			ReadinessProbe: &corev1.Probe{ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(80)}}},
		}},
	}
	for extra, wantExact := range map[string]bool{"": true, "  priority: null": true, "  priority: ${PRIORITY}": false} {
		got, exact := Decode[corev1.PodSpec](parse(t, spec+extra).Root().Get("spec"))
		if !reflect.DeepEqual(got, want) || exact != wantExact {
			t.Errorf("with %q: got %v, exact %t", extra, &got, exact)
		}
	}
}
