# The kinds that no Kubernetes before 1.21 serves, by apiVersion. An empty list stands for all kinds of that version.
# Source: APILifecycleIntroduced in zz_generated.prerelease-lifecycle.go of each package of https://github.com/kubernetes/api, v0.37.2.
admissionregistration.k8s.io/v1: &policies
  - MutatingAdmissionPolicy
  - MutatingAdmissionPolicyBinding
  - ValidatingAdmissionPolicy
  - ValidatingAdmissionPolicyBinding
admissionregistration.k8s.io/v1beta1: *policies
autoscaling/v2: []
batch/v1: [CronJob]
certificates.k8s.io/v1: [ClusterTrustBundle]
certificates.k8s.io/v1beta1: [ClusterTrustBundle]
discovery.k8s.io/v1: []
flowcontrol.apiserver.k8s.io/v1: []
flowcontrol.apiserver.k8s.io/v1beta2: []
flowcontrol.apiserver.k8s.io/v1beta3: []
networking.k8s.io/v1: [IPAddress, ServiceCIDR]
networking.k8s.io/v1beta1: [IPAddress, ServiceCIDR]
policy/v1: []
resource.k8s.io/v1: []
resource.k8s.io/v1beta1: []
resource.k8s.io/v1beta2: []
storage.k8s.io/v1: [CSIStorageCapacity, VolumeAttributesClass]
storage.k8s.io/v1beta1: [CSIStorageCapacity, VolumeAttributesClass]
