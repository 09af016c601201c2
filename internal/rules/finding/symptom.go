package finding

// The symptoms that several families of rules share.
const (
	PodRefused      = "The API server refuses the pod; a controller shows that as FailedCreate."
	UnknownField    = `kubectl refuses it as an "unknown field"; other clients drop it, so that it has no effect.`
	FailedMount     = "The pod stays in ContainerCreating with FailedMount."
	ConfigError     = "The container stays in CreateContainerConfigError."
	ImagePullFailed = "On a node that has not cached the image, the pod stays in ImagePullBackOff."
)
