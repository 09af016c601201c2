package image

import (
	"path"
	"slices"
	"strings"
	"testing"
)

// catalogued returns the facts of an image that the catalog must know.
func catalogued(t *testing.T, name string) *Facts {
	t.Helper()
	platforms := NewStore(nil, nil, nil).Lookup(name).Platforms
	if len(platforms) != 1 {
		t.Fatalf("%s has %d platforms in the catalog, want 1", name, len(platforms))
	}
	return platforms[0]
}

func envValue(f *Facts, name string) string {
	for _, entry := range f.Config.Env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return "unset"
}

// locate finds a name as a shell would, on PATH unless it has a slash, and
// follows links. It returns the file's path, "absent" or "unknown".
func locate(f *Facts, name string) string {
	dirs := strings.Split(envValue(f, "PATH"), ":")
	switch {
	case path.IsAbs(name):
		dirs = []string{"/"}
	case strings.Contains(name, "/"):
		dirs = []string{f.Config.WorkingDir}
	}
	outcome := "absent"
	for _, dir := range dirs {
		p, _ := f.Files.Resolve(path.Join("/", dir, name))
		switch _, presence := f.Stat(p); presence {
		case Present:
			return p
		case Unknown:
			outcome = "unknown"
		case Absent:
		}
	}
	return outcome
}

func TestCatalogFiles(t *testing.T) {
	const (
		argocd   = "quay.io/argoproj/argocd:"
		ksops    = "viaductoss/ksops:"
		operator = "isindir/sops-secrets-operator:"
		roots    = "/etc/ssl/certs/ca-certificates.crt"
	)
	for _, tt := range []struct{ repository, tags, present, absent, unknown string }{
		{"busybox:", "1.28 1.31.1 1.33.1-glibc 1.35.0 1.36 1.36.1-musl 1.38.0-uclibc",
			"sh wget unzip nc sysctl /bin/busybox /etc/localtime", "bash curl git apk /var/run /usr/local " + roots, "tree"},
		{"busybox:", "1.28 1.33.1", "", "/usr/bin/env /lib64", ""},
		{"busybox:", "1.34.1 1.35.0", "", "", "/usr/bin/env /lib64"},
		{"busybox:", "1.36 1.38.0", "/usr/bin/env /lib64", "/lib/ld-musl-x86_64.so.1", ""},
		{"alpine:", "3.8 3.12.0 3.20 3.22 3.24.1",
			"sh wget unzip apk ssl_client /var/run", "bash curl git jq openssl /bin/env /lib64", "/etc/localtime xz"},
		{"alpine:", "3.13 3.22", roots, "", ""},
		{"alpine:", "3.20.3", "", "telnet", ""},
		{"alpine:", "3.21.0", "", "", "telnet"},
		{"debian:", "11 bullseye-slim 12-slim 12.5 bookworm-20240110-slim trixie",
			"sh bash cp awk which tar apt-get /bin/cp /etc/localtime /var/run", "curl wget git unzip ps /lib/ld-musl-x86_64.so.1", roots},
		{"debian:", "11", "/usr/bin/touch /usr/bin/tail", "/usr/bin/bash /bin/tail", ""},
		{"debian:", "12", "/usr/bin/bash /bin/tail", "", ""},
		{"debian:", "10 buster-slim", "sh bash", "/manager", "curl"},
		{"ubuntu:", "20.04 jammy noble-20240904.1", "sh bash ps /bin/tail", "curl wget git unzip", "/etc/localtime"},
		{"ubuntu:", "26.04", "sh bash", "/usr/local/bin/curl", "curl"},
		{"curlimages/curl:", "7.75.0 8.1.1 8.10.1 8.21.0", "curl wget tar /entrypoint.sh", "bash git jq", "zstd"},
		{"alpine/helm:", "3.7.0 3.12.3", "helm git wget", "/usr/local/bin/helm", "jq"},
		{"bitnami/kubectl:", "1.26.10 1.33.1-debian-12-r2", "kubectl", "", "curl"},
		{"gcr.io/distroless/static-debian12:", "nonroot", roots, "sh /bin/sh cp", ""},

		{ksops, "v2.1.3 v2.6.0", "./ksops.so /go/bin/kustomize sh mv cp", "/usr/local/bin/kustomize /go/bin/ksops", ""},
		{ksops, "v3.0.0 v3.1.1", "./ksops /go/bin/kustomize sh mv cp", "/usr/local/bin/kustomize /go/bin/ksops", ""},
		{ksops, "v4.0.0 v4.1.1", "./ksops /go/bin/ksops /go/bin/kustomize sh", "/usr/local/bin/kustomize", ""},
		{ksops, "v4.1.2 v4.1.3", "/usr/local/bin/ksops /usr/local/bin/kustomize sh mv cp", "./ksops /go /bin/kustomize git", ""},
		{ksops, "v4.2.0 v4.2.1 v4.3.3", "./ksops ./kustomize /go/bin/kustomize sh mv git " + roots, "/bin/kustomize curl", ""},
		{ksops, "v4.4.0 v4.5.0 v4.5.1", "./ksops /usr/local/bin/kustomize", "/go sh /bin/sh mv cp", ""},

		{operator, "0.0.1 0.0.10", "entrypoint sops-secrets-operator", "", "/manager"},
		{operator, "0.1.0 0.1.9 0.1.17 0.2.2 0.21.1", "/usr/local/bin/manager", "/manager /usr/local/bin/manage", ""},
		{"ottoyiu/k8s-ec2-srcdst:", "v0.0.3 v0.1.0 v0.2.0 v0.3.0", "/k8s-ec2-srcdst " + roots, "", ""},

		{argocd, "v2.1.1 v2.3.3 v2.7.3 v2.13.3 v3.5.1",
			"argocd argocd-repo-server helm kustomize entrypoint.sh uid_entrypoint.sh tini git bash /bin/cp /bin/ln /etc/localtime", "/custom-tools", ""},
		{argocd, "v2.2.16", "ks helm2", "", "/usr/local/bin/aws curl"},
		{argocd, "v2.3.0 v2.3.17", "ks helm2 argocd-cmp-server", "argocd-applicationset-controller kbld", ""},
		{argocd, "v2.4.0 v2.13.9", "argocd-applicationset-controller", "ks helm2 aws argocd-commit-server curl wget kubectl ksops", "ssh"},
		{argocd, "v2.14.0 v3.3.0", "argocd-commit-server", "curl /usr/local/bin/git-lfs", ""},
		{argocd, "v3.4.0 v3.5.1", "/usr/local/bin/git-lfs", "/usr/local/bin/ksops", "curl"},
	} {
		for tag := range strings.FieldsSeq(tt.tags) {
			f := catalogued(t, tt.repository+tag)
			// Only a present file's outcome starts with a slash.
			for want, names := range map[string]string{"/": tt.present, "absent": tt.absent, "unknown": tt.unknown} {
				for name := range strings.FieldsSeq(names) {
					if got := locate(f, name); !strings.HasPrefix(got, want) {
						t.Errorf("%s%s: %s is %s, want %s", tt.repository, tag, name, got, want)
					}
				}
			}
		}
	}
}

func TestCatalogKsopsConfig(t *testing.T) {
	const checkout = "/go/src/github.com/viaduct-ai/kustomize-sops"
	for _, tt := range []struct {
		tags, workingDir, gopath, user string
		linked                         bool // /go/bin/kustomize is a symlink
	}{
		{"v2.1.3 v2.2.0 v2.6.0 v3.0.0 v4.1.1", checkout, "/go", "", false},
		{"v4.1.2 v4.1.3", "", "unset", "", false},
		{"v4.2.0", "/usr/local/bin", "unset", "", true},
		{"v4.2.1 v4.3.3", "/usr/local/bin", "/go", "", true},
		{"v4.4.0 v4.5.1", "/usr/local/bin", "unset", "nonroot", false},
	} {
		for tag := range strings.FieldsSeq(tt.tags) {
			f := catalogued(t, "viaductoss/ksops:"+tag)
			if c := f.Config; c.WorkingDir != tt.workingDir || c.User != tt.user || envValue(f, "GOPATH") != tt.gopath {
				t.Errorf("%s: config = %+v, want %+v", tag, c, tt)
			}
			if file, _ := f.Stat("/go/bin/kustomize"); (file.Type == Symlink) != tt.linked {
				t.Errorf("%s: /go/bin/kustomize is %+v", tag, file)
			}
		}
	}
}

func TestCatalogUsers(t *testing.T) {
	for _, tt := range []struct {
		image, user, workingDir string
		uid                     int64
	}{
		{"isindir/sops-secrets-operator:0.1.9", "nonroot:nonroot", "/usr/local/bin", 1000},
		{"isindir/sops-secrets-operator:0.9.3", "nonroot:nonroot", "/usr/local/bin", 1000},
		{"isindir/sops-secrets-operator:0.9.4", "nonroot:nonroot", "/usr/local/bin", 1001},
		{"quay.io/isindir/sops-secrets-operator:0.21.1", "nonroot:nonroot", "/usr/local/bin", 1001},
		{"viaductoss/ksops:v4.5.1", "nonroot", "/usr/local/bin", 65532},
		{"curlimages/curl:8.1.1", "curl_user", "", 100},
		{"curlimages/curl:8.2.0", "curl_user", "/home/curl_user", 100},
		{"argoproj/argocd:v2.6.4", "999", "/home/argocd", 999},
	} {
		f := catalogued(t, tt.image)
		name, _, _ := strings.Cut(tt.user, ":")
		if user, _ := f.User(name); f.Config.User != tt.user || f.Config.WorkingDir != tt.workingDir || user.UID != tt.uid {
			t.Errorf("%s runs as %q (%+v) in %q, want %+v", tt.image, f.Config.User, user, f.Config.WorkingDir, tt)
		}
	}
}

func TestCatalogArgoCDGainsAnEntrypoint(t *testing.T) {
	for tag, want := range map[string][]string{"v2.6.15": nil, "v2.7.0": {"/usr/bin/tini", "--"}} {
		if got := catalogued(t, "quay.io/argoproj/argocd:"+tag).Config.Entrypoint; !slices.Equal(got, want) {
			t.Errorf("%s: entrypoint = %q, want %q", tag, got, want)
		}
	}
}

func TestCatalogTools(t *testing.T) {
	for name, want := range map[string]Tools{
		"busybox:1.35":                    {Shell: "ash", BusyBox: "1.35.0"},
		"busybox:1.36.0":                  {Shell: "ash", BusyBox: "1.36"},
		"alpine:3.17.9":                   {Shell: "ash", BusyBox: "1.35.0"},
		"curlimages/curl:8.10.1":          {Shell: "ash", BusyBox: "1.36.1"},
		"debian:12-slim":                  {Shell: "dash", GNU: true, Coreutils: "9.1"},
		"debian:13":                       {Shell: "dash", Pipefail: true, GNU: true, Coreutils: "9.7"},
		"quay.io/argoproj/argocd:v2.11.7": {Shell: "dash", GNU: true, Coreutils: "8.32"},
		"quay.io/argoproj/argocd:v2.12.0": {Shell: "dash", GNU: true, Coreutils: "9.4"},
		"quay.io/argoproj/argocd:v3.2.0":  {Shell: "dash", Pipefail: true, GNU: true},
		"quay.io/argoproj/argocd:v3.3.1":  {Shell: "dash", Pipefail: true},
		"viaductoss/ksops:v4.4.0":         {},
	} {
		if got := catalogued(t, name).Tools; got != want {
			t.Errorf("%s: tools = %+v, want %+v", name, got, want)
		}
	}
}

func TestCatalogLoaders(t *testing.T) {
	const glibc, musl = "/lib64/ld-linux-x86-64.so.2", "/lib/ld-musl-x86_64.so.1"
	for name, want := range map[string]Program{
		"busybox:1.33.1":       {ELF: true, BusyBox: true},
		"busybox:1.33.1-glibc": {ELF: true, BusyBox: true, Loader: glibc},
		"busybox:1.35.0":       {ELF: true, BusyBox: true, LoaderUnknown: true},
		"busybox:1.36":         {ELF: true, BusyBox: true, Loader: glibc},
		"busybox:1.36.1-musl":  {ELF: true, BusyBox: true},
		"alpine:3.20":          {ELF: true, BusyBox: true, Loader: musl},
		"debian:12-slim":       {ELF: true, Loader: glibc},
	} {
		f := catalogued(t, name)
		if file, _ := f.Stat(locate(f, "tail")); file.Program != want {
			t.Errorf("%s: tail is %+v, want %+v", name, file.Program, want)
		}
	}
}

func TestCatalogDownloaderVerifiesTLS(t *testing.T) {
	f := catalogued(t, catalogDownloader)
	if file, presence := f.Stat("/usr/bin/ssl_client"); presence != Present || file.Program.BusyBox {
		t.Errorf("ssl_client is %+v, want Alpine's own program", file)
	}
	if got := locate(f, "/etc/ssl/cert.pem"); got != "/etc/ssl/certs/ca-certificates.crt" {
		t.Errorf("the roots are %s", got)
	}
}

func TestLatestIsTheNewestEntryAndFloats(t *testing.T) {
	_, specs := catalogSpecs(t)
	for file, spec := range specs {
		var newest Version
		var ofNewest, ofLatest *catalogEntry
		for i := range spec.Entries {
			entry := &spec.Entries[i]
			if entry.hasTag(latest) {
				ofLatest = entry
			}
			if len(entry.Tags) == 0 {
				continue
			}
			// Flavours of one version follow each other, with the usual one last.
			if v, _ := splitTag(slices.Max(entry.Tags[0].corners())); slices.Compare(v, newest) >= 0 {
				newest, ofNewest = v, entry
			}
		}
		// Its one entry is a smaller flavour than latest.
		if file == "buildpack-deps" {
			continue
		}
		if found := NewStore(nil, nil, nil).Lookup(spec.Repositories[0]); ofLatest != ofNewest || len(found.Platforms) != 1 || !found.Floating {
			t.Errorf("%s: latest is %+v, from the entry %+v; the newest is %+v", file, found, ofLatest, ofNewest)
		}
	}
}

func TestCatalogKnowsOnlyItsRanges(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("0", 64)
	for _, name := range []string{
		"docker.io/library/alpine:3.22", "public.ecr.aws/docker/library/busybox:1.36", "mirror.gcr.io/alpine:3.22", "busybox:1.38" + digest,
	} {
		catalogued(t, name)
	}
	for name := range strings.FieldsSeq(`
		alpine:latest` + digest + ` buildpack-deps alpine:edge alpine:3 alpine:3.7 alpine:3.25 alpine` + digest + `
		busybox:1 busybox:musl busybox:stable busybox:1.27.2 busybox:1.39 busybox:1.36-slim
		debian:stable debian:9 debian:14 debian:trixie-20240110 debian:bookworm-backports ubuntu:18.04 ubuntu:rolling
		viaductoss/ksops:v2.1.2 viaductoss/ksops:v4 viaductoss/ksops:v4.5.2 viaductoss/ksops:4.2.0
		quay.io/argoproj/argocd:v2.1.0 quay.io/argoproj/argocd:v2.13.0-rc1 quay.io/argoproj/argocd:v3.5.2
		isindir/sops-secrets-operator:0.21.2 ottoyiu/k8s-ec2-srcdst:v0.0.2 curlimages/curl:8.1.2
		gcr.io/distroless/static-debian12:debug
		example.com/library/alpine:3.22 docker.io/library/alp:3.22 someone/busybox:1.36`) {
		if platforms := NewStore(nil, nil, nil).Lookup(name).Platforms; len(platforms) > 0 {
			t.Errorf("%s is known", name)
		}
	}
}
