package apiserver

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/facts/cluster"
)

// scaffold is a valid object with a gap, and the path of the gap.
type scaffold struct{ text, path string }

const (
	app      = "name: app, image: app"
	template = "template: {metadata: {labels: {a: b}}, spec: {containers: [{" + app + "}]}}"
	selected = "selector: {matchLabels: {a: b}}, " + template
	batchPod = "template: {spec: {restartPolicy: Never, containers: [{" + app + "}]}}"
)

func specOf(apiVersion, kind, fields string) scaffold {
	return scaffold{"{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: x}, spec: {" + fields + "%s}}", "spec."}
}

func rootOf(kind string) scaffold {
	return scaffold{"{apiVersion: v1, kind: " + kind + ", metadata: {name: x}, %s}", ""}
}

var (
	inMetadata    = scaffold{"{apiVersion: v1, kind: ServiceAccount, metadata: {%s}}", "metadata."}
	inPod         = specOf("v1", "Pod", "containers: [{"+app+"}], ")
	inBarePod     = specOf("v1", "Pod", "")
	inDeployment  = specOf("apps/v1", "Deployment", selected+", ")
	inReplicaSet  = specOf("apps/v1", "ReplicaSet", template+", ")
	inDaemonSet   = specOf("apps/v1", "DaemonSet", selected+", ")
	inStatefulSet = specOf("apps/v1", "StatefulSet", selected+", ")
	inJob         = specOf("batch/v1", "Job", batchPod+", ")
	inCronJob     = specOf("batch/v1", "CronJob", "jobTemplate: {spec: {"+batchPod+"}}, ")
	inService     = specOf("v1", "Service", "ports: [{port: 80}], ")
	inBareService = specOf("v1", "Service", "")
	inClaim       = specOf("v1", "PersistentVolumeClaim", "")
	inContainer   = scaffold{
		fmt.Sprintf(specOf("apps/v1", "ReplicaSet", "selector: {matchLabels: {a: b}}, ").text,
			"template: {metadata: {labels: {a: b}}, spec: {volumes: [{name: v}], containers: [{"+app+", %s}]}}"),
		"spec.template.spec.containers[0].",
	}
)

// reviews give the path of the one refusal in an object, or "" for a look-alike that is accepted.
var reviews = []struct {
	in           scaffold
	fields, path string
}{
	{inMetadata, "generateName: x-", ""},
	{inMetadata, "namespace: default", "name"},
	{inMetadata, "name: a_b", "name"},
	{inMetadata, "name: x, labels: {a: 'b c'}", "labels.a"},
	{inMetadata, "name: x, labels: {Example.com/a: b}", `labels["Example.com/a"]`},
	{inMetadata, "name: x, annotations: {Example.com/a: b c}", ""},
	{inMetadata, "name: x, finalizers: [keep]", "finalizers[0]"},
	{inMetadata, "name: x, creationTimestamp: today", "creationTimestamp"},

	{inContainer, "ports: [{containerPort: 80.0, hostPort: 0, name: ''}]", ""},
	{inContainer, "ports: [{containerPort: 4294967376}]", "ports[0].containerPort"},
	{inContainer, "ports: [{containerPort: 80, name: a}, {containerPort: 81, name: a}]", "ports[1].name"},
	{inContainer, "ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 80}]", "ports[1].hostPort"},
	{inContainer, "ports: [{containerPort: 80, hostPort: 80}, {containerPort: 80, hostPort: 80, protocol: UDP}]", ""},
	{inContainer, "env: [null]", "env[0].name"},
	{inContainer, "env: [{name: A}, {name: A, value: null}]", ""},
	{inContainer, "env: [{name: A, value: b, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]", "env[0].valueFrom"},
	{inContainer, "env: [{name: A, valueFrom: {}}]", "env[0].valueFrom"},
	{inContainer, "env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]", "env[0].valueFrom.fieldRef.fieldPath"},
	{inContainer, "env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1Mi}}}]", "env[0].valueFrom.resourceFieldRef.divisor"},
	{inContainer, "env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: '0'}}}]", ""},
	{inContainer, "resources: {requests: {cpu: 1001m}, limits: {cpu: 1}}", "resources.requests.cpu"},
	{inContainer, "resources: {requests: {cpu: .5, memory: 1e3}, limits: {cpu: 500m}}", ""},
	{inContainer, "resources: {requests: {a.b/c: 1}}", `resources.limits["a.b/c"]`},
	{inContainer, "resources: {limits: {a.b/c: 500m}}", `resources.limits["a.b/c"]`},
	{inContainer, "resources: {limits: {hugepages-2Mi: 3Mi, cpu: 1}}", "resources.limits.hugepages-2Mi"},
	{inContainer, "resources: {limits: {hugepages-2Mi: 2Mi, cpu: null}}", ""},
	{inContainer, "livenessProbe: {exec: {command: [a]}, tcpSocket: {port: 1}}", "livenessProbe.tcpSocket"},
	{inContainer, "livenessProbe: {exec: {command: [a]}, tcpSocket: null, successThreshold: 0}", ""},
	{inContainer, "startupProbe: {grpc: {port: 1}, successThreshold: 2}", "startupProbe.successThreshold"},
	{inContainer, "lifecycle: {preStop: {sleep: {seconds: 31}}}", "lifecycle.preStop.sleep.seconds"},
	{inContainer, "securityContext: {privileged: true, allowPrivilegeEscalation: false}", "securityContext.allowPrivilegeEscalation"},
	{inContainer, "securityContext: {capabilities: {add: [SYS_ADMIN]}, allowPrivilegeEscalation: false}", ""},
	{inContainer, "securityContext: {seccompProfile: {type: Localhost}}", "securityContext.seccompProfile.localhostProfile"},
	{inContainer, "volumeMounts: [{name: w, mountPath: /a}]", "volumeMounts[0].name"},
	{inContainer, "volumeMounts: [{name: v, mountPath: /a, mountPropagation: ''}]", "volumeMounts[0].mountPropagation"},
	{inContainer, "volumeMounts: [{name: v, mountPath: /a, mountPropagation: Bidirectional}]", "volumeMounts[0].mountPropagation"},
	{inContainer, "volumeMounts: [{name: v, mountPath: a, subPath: ..data}]", ""},
	{inContainer, "volumeDevices: [{name: v, devicePath: /dev/a}]", "volumeDevices[0].name"},

	{inBarePod, "containers: []", "containers"},
	{inBarePod, "hostNetwork: true, containers: [{" + app + ", ports: [{containerPort: 1, hostPort: 2}]}]", "containers[0].ports[0].hostPort"},
	{inPod, "initContainers: [{" + app + "}]", "containers[0].name"},
	{inPod, "initContainers: [{name: i, image: i, lifecycle: {}}]", "initContainers[0].lifecycle"},
	{inPod, "initContainers: [{name: i, image: i, lifecycle: {}, restartPolicy: Always}]", ""},
	{inPod, "dnsPolicy: None", "dnsConfig"},
	{inPod, "dnsConfig: {searches: [., _a.example.com.]}", ""},
	{inPod, "hostPID: true, shareProcessNamespace: true", "shareProcessNamespace"},
	{inPod, "hostNetwork: true, securityContext: {sysctls: [{name: net.core.somaxconn, value: '1'}]}", "securityContext.sysctls[0].name"},
	{inPod, "os: {name: windows}, securityContext: {runAsUser: 1}", "securityContext.runAsUser"},
	{inPod, "tolerations: [{effect: NoSchedule}]", "tolerations[0].key"},
	{inPod, "tolerations: [{key: a, operator: Exists, value: b}]", "tolerations[0].value"},
	{inPod, "volumes: [{name: v, emptyDir: {}, hostPath: {path: /a}}]", "volumes[0].hostPath"},
	{inPod, "volumes: [{name: v, emptyDir: null, hostPath: {path: /a, type: ''}}]", ""},
	{inPod, "volumes: [{name: v, secret: {secretName: s, defaultMode: 644}}]", "volumes[0].secret.defaultMode"},
	{
		inPod, "volumes: [{name: v, projected: {sources: [{secret: {name: s, items: [{key: a, path: p}, {key: b, path: p}]}}]}}]",
		"volumes[0].projected.sources[0].secret.items[1].path",
	},

	{inReplicaSet, "selector: {}", "selector"},
	{inReplicaSet, "selector: {matchLabels: {c: d}}", "template.metadata.labels.c"},
	{inReplicaSet, "selector: {matchExpressions: [{key: a, operator: NotIn, values: [b]}]}", "selector.matchExpressions[0]"},
	{inReplicaSet, "selector: {matchExpressions: [{key: c, operator: DoesNotExist}]}", ""},
	{inDeployment, "strategy: {type: Recreate, rollingUpdate: {}}", "strategy.rollingUpdate"},
	{inDeployment, "strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}", "strategy.rollingUpdate.maxUnavailable"},
	{inDeployment, "minReadySeconds: 600", "minReadySeconds"},
	{inDaemonSet, "updateStrategy: {rollingUpdate: {maxSurge: 1}}", "updateStrategy.rollingUpdate.maxSurge"},
	{inDaemonSet, "updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: -1}}", ""},
	{inStatefulSet, "updateStrategy: {type: Recreate}", "updateStrategy.type"},
	{inJob, "selector: {matchLabels: {a: b}}", "selector"},
	{inJob, "completionMode: Indexed", ""},
	{inJob, "completionMode: Indexed, parallelism: 2", "completions"},
	{inJob, "podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [2, 1]}}]}", "podFailurePolicy.rules[0].onExitCodes.values"},
	{inCronJob, "schedule: '0 0 * * * *'", "schedule"},
	{inCronJob, "schedule: 'TZ=UTC 0 0 * * *'", "schedule"},
	{inCronJob, "schedule: '@every 1h', timeZone: Etc/UTC", ""},
	{inCronJob, "schedule: '@daily', timeZone: Europe/Nowhere", "timeZone"},

	{inBareService, "clusterIP: None", ""},
	{inBareService, "type: NodePort", "ports"},
	{inBareService, "ports: [{port: 1, name: a}, {port: 2}]", "ports[1].name"},
	{inBareService, "ports: [{port: 1, nodePort: 30001}]", "ports[0].nodePort"},
	{inBareService, "ports: [{port: 1, targetPort: ''}]", ""},
	{inService, "type: LoadBalancer, clusterIP: None", "clusterIP"},
	{inService, "externalTrafficPolicy: Local", "externalTrafficPolicy"},
	{inService, "externalTrafficPolicy: Local, externalIPs: [10.0.0.1]", ""},
	{inClaim, "accessModes: [ReadWriteOnce]", "resources.requests.storage"},
	{inClaim, "accessModes: [ReadWriteOnce], storageClassName: '', resources: {requests: {storage: 1}}", ""},
	{inClaim, "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}, dataSourceRef: {kind: PersistentVolumeClaim}", "dataSourceRef.name"},
	{inClaim, "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}, dataSourceRef: {namespace: a}", ""},
	{rootOf("ConfigMap"), "data: {a/b: c}", "data.a/b"},
	{rootOf("ConfigMap"), "data: {a: b}, binaryData: {a: Yg==}", "binaryData.a"},
	{rootOf("ConfigMap"), "data: {a: " + strings.Repeat("b", 1<<20+1) + "}", "data"},
	{rootOf("Secret"), "data: {a: Yg}", "data.a"},
	{rootOf("Secret"), "type: kubernetes.io/tls, stringData: {tls.crt: ''}", `data["tls.key"]`},
	{rootOf("Secret"), "type: kubernetes.io/basic-auth, stringData: {username: a}", ""},
}

func refusedPaths(t *testing.T, in scaffold, fields, version string) []string {
	t.Helper()
	release, err := cluster.ParseVersion(version)
	if err != nil {
		t.Fatal(err)
	}
	r := parse(t, fmt.Sprintf(in.text, fields))
	var paths []string
	for _, refusal := range KindNamed(r.Kind).Review(r, release) {
		paths = append(paths, strings.TrimPrefix(refusal.At.Path(), in.path))
	}
	return paths
}

func TestReview(t *testing.T) {
	for _, tc := range reviews {
		if got := refusedPaths(t, tc.in, tc.fields, "1.34"); !slices.Equal(got, strings.Fields(tc.path)) {
			t.Errorf("%.100s: refused at %q, want %q", tc.fields, got, tc.path)
		}
	}
}

func TestReleases(t *testing.T) {
	for _, tc := range []struct {
		in                          scaffold
		fields, refusing, accepting string
	}{
		{inContainer, "env: [{name: 1 a}]", "1.31", "1.32"},
		{inContainer, "lifecycle: {preStop: {sleep: {seconds: 1}}}", "1.28", "1.29"},
		{inContainer, "restartPolicy: Never", "1.33", "1.35"},
		{inContainer, "securityContext: {procMount: Unmasked}", "1.33", "1.32"},
		{inPod, "hostnameOverride: a_b", "1.35", "1.34"},
		{inPod, "tolerations: [{key: a, operator: Gt, value: '1'}]", "1.34", "1.35"},
		{inCronJob, "schedule: 'TZ=UTC 0 0 * * *'", "1.29", "1.28"},
	} {
		if got := refusedPaths(t, tc.in, tc.fields, tc.refusing); len(got) != 1 {
			t.Errorf("%s: %s refuses %q, want one field", tc.fields, tc.refusing, got)
		}
		if got := refusedPaths(t, tc.in, tc.fields, tc.accepting); len(got) > 0 {
			t.Errorf("%s: %s refuses %q", tc.fields, tc.accepting, got)
		}
	}
}

// These make the libraries panic, or compute for minutes.
func TestHostileValues(t *testing.T) {
	for fields, in := range map[string]scaffold{
		"resources: {limits: {cpu: 1e-999999999}}":                inContainer,
		"resources: {limits: {hugepages-0: 1, cpu: 1}}":           inContainer,
		"resources: {limits: {hugepages-1e999999999: 1, cpu: 1}}": inContainer,
		"schedule: TZ=UTC":        inCronJob,
		"schedule: TZ=UTC TZ=UTC": inCronJob,
	} {
		if got := refusedPaths(t, in, fields, "1.28"); len(got) != 1 {
			t.Errorf("%s: refused at %q, want one field", fields, got)
		}
	}
}

func BenchmarkReview(b *testing.B) {
	r := parse(b, fmt.Sprintf(inContainer.text, "ports: [{containerPort: 80, name: http}], env: [{name: A, value: b}], resources: {limits: {cpu: 1}}"))
	for b.Loop() {
		KindNamed(r.Kind).Review(r, cluster.Version{})
	}
}
