package apiserver

import (
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podmend/podmend/internal/manifest"
)

// Kind is a built-in kind that the model knows.
type Kind struct {
	Name string
	// API is the one that today's servers have.
	API API
	// Former are the APIs that they no longer have.
	Former []API

	goType reflect.Type
	check  func(r *review, root manifest.Value)
}

// API is an apiVersion of a kind, and the minor releases of Kubernetes 1 that serve it.
type API struct {
	Version string
	// Since is the first, and Removed the first that does not. Zero is no bound.
	Since, Removed int
}

// After https://kubernetes.io/docs/reference/using-api/deprecation-guide/, and for batch/v2alpha1 the changelog of 1.21.
var (
	core       = API{Version: "v1"}
	apps       = API{Version: "apps/v1", Since: 9}
	extensions = API{Version: "extensions/v1beta1", Removed: 16}
	appsBeta1  = API{Version: "apps/v1beta1", Removed: 16}
	appsBeta2  = API{Version: "apps/v1beta2", Removed: 16}
	formerCron = []API{{Version: "batch/v1beta1", Removed: 25}, {Version: "batch/v2alpha1", Removed: 21}}
)

var kinds = []*Kind{
	{"Pod", core, nil, reflect.TypeFor[corev1.Pod](), (*review).barePod},
	{"ReplicationController", core, nil, reflect.TypeFor[corev1.ReplicationController](), (*review).replicationController},
	{"Service", core, nil, reflect.TypeFor[corev1.Service](), (*review).service},
	{"ConfigMap", core, nil, reflect.TypeFor[corev1.ConfigMap](), (*review).configMap},
	{"Secret", core, nil, reflect.TypeFor[corev1.Secret](), (*review).secret},
	{"PersistentVolumeClaim", core, nil, reflect.TypeFor[corev1.PersistentVolumeClaim](), nil},
	{"ServiceAccount", core, nil, reflect.TypeFor[corev1.ServiceAccount](), nil},
	{"Deployment", apps, []API{extensions, appsBeta1, appsBeta2}, reflect.TypeFor[appsv1.Deployment](), (*review).deployment},
	{"DaemonSet", apps, []API{extensions, appsBeta2}, reflect.TypeFor[appsv1.DaemonSet](), (*review).daemonSet},
	{"StatefulSet", apps, []API{appsBeta1, appsBeta2}, reflect.TypeFor[appsv1.StatefulSet](), (*review).statefulSet},
	{"ReplicaSet", apps, []API{extensions, appsBeta1, appsBeta2}, reflect.TypeFor[appsv1.ReplicaSet](), (*review).selectedPods},
	{"Job", API{Version: "batch/v1"}, nil, reflect.TypeFor[batchv1.Job](), (*review).job},
	{"CronJob", API{Version: "batch/v1", Since: 21}, formerCron, reflect.TypeFor[batchv1.CronJob](), (*review).cronJob},
}

// Prepare reads the types that nearly every review needs. It only saves the first review that time.
func Prepare() {
	for _, t := range []reflect.Type{reflect.TypeFor[corev1.PodSpec](), reflect.TypeFor[corev1.Container]()} {
		shapeOf(t).layout()
	}
}

// Kinds returns the kinds that the model knows.
func Kinds() []*Kind { return kinds }

// KindNamed returns the kind of that name, or nil.
func KindNamed(name string) *Kind {
	if i := slices.IndexFunc(kinds, func(k *Kind) bool { return k.Name == name }); i >= 0 {
		return kinds[i]
	}
	return nil
}

// APINamed returns the present or former API of that apiVersion.
func (k *Kind) APINamed(version string) (API, bool) {
	if i := slices.IndexFunc(k.Former, func(api API) bool { return api.Version == version }); i >= 0 {
		return k.Former[i], true
	}
	return k.API, version == k.API.Version
}

// Shape returns the type of the whole object.
func (k *Kind) Shape() *Shape { return shapeOf(k.goType) }

// ShapeAt returns the type of a place in an object of the kind, or nil if it has no such place.
func (k *Kind) ShapeAt(v manifest.Value) *Shape {
	s := k.Shape()
	for _, step := range v.Steps() {
		if f := s.Field(step.Key); f != nil {
			s = f.Shape
		} else if s = s.Elem; s == nil {
			return nil
		}
	}
	return s
}
