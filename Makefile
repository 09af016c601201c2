# build, demo and test need only Go, make and git. The other targets fetch their programs
# into bin/ with micromamba. .ci/run calls all the checks.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DELETE_ON_ERROR:
export PATH := $(CURDIR)/bin:$(PATH)

VERSION ?= $(shell git describe --tags --match 'v*' --always --dirty 2>/dev/null)
MODULES := . e2e/argocd e2e/flux
# Go's test cache cannot see a change in a program that a test runs.
TESTFLAGS ?= -count=1
# kpt takes minutes to build, so one that is installed will do.
KPT := $(if $(shell command -v kpt),,bin/kpt)
SEED ?= 1
COUNT ?= 500
SLIPS ?= 5000

.PHONY: build demo test test-tools lint picture dist bench bench-pull e2e-apiserver e2e-argocd e2e-container e2e-dist e2e-flux e2e-kubelet e2e-servers clean help bin/deployed

build: ## Write bin/podmend
	go build -ldflags '-X github.com/podmend/podmend/internal/cli.version=$(VERSION)' -o bin/podmend ./fn/podmend

demo: build bin/kustomize ## Repair examples/ksops under the real kustomize
	@tools/demo examples/ksops

test: bin/kustomize ## Run the tests; those that lack a program skip
	go test $(TESTFLAGS) ./...

test-tools: bin/helm3 bin/helm4 $(KPT) ## Fetch Helm 3 and 4 and kpt, so that their tests run too

lint: bin/golangci-lint bin/actionlint bin/shellcheck ## Lint all Go code, workflows and scripts
	go vet -tags apiserver,container,dist ./...
	for module in $(MODULES); do (cd $$module && go mod tidy -diff && golangci-lint run); done
	actionlint .github/workflows/*.yaml examples/*/workflow.yaml
	shellcheck .ci/run tools/demo tools/debian-programs

picture: ## Draw docs/check.svg from what podmend prints
	UPDATE=1 go test -count=1 ./e2e -run TestPicture

dist: bin/goreleaser ## Write release archives and checksums to dist/
	goreleaser release --config deploy/goreleaser.yaml --snapshot --clean

# Releases are built so.
bench: export CGO_ENABLED := 0
bench: build ## Compare whole processes with their baselines
	go run ./e2e/bench

bench-pull: bin/crane ## Compare --pull with crane and with a lock; see docs/pull.md
	go test ./e2e -run '^$$' -bench Pull -benchtime 1x

e2e-apiserver: .cache/kubernetes ## Compare podmend with a real API server
	KUBERNETES_BIN=$(CURDIR)/.cache/kubernetes/bin go test $(TESTFLAGS) -v -tags apiserver ./e2e/apiserver -args -seed $(SEED) -slips $(SLIPS)
	KUBERNETES_BIN=$(CURDIR)/.cache/kubernetes/bin go test $(TESTFLAGS) -v -tags apiserver ./e2e -run 'TestSnapshot|TestAdmission'

# Vetting all of Argo CD takes minutes more, and lint vets these tests.
e2e-argocd: build bin/deployed bin/kustomize bin/helm3 ## Test under the real Argo CD; the first build takes ten minutes
	go -C e2e/argocd test $(TESTFLAGS) -vet=off ./...

e2e-container: bin/kustomize bin/helm3 $(KPT) ## Build the images with podman and run them; needs root
	go test $(TESTFLAGS) -timeout 20m -tags container ./e2e/container

e2e-dist: dist ## Test the archives and `go install`; needs root
	go test $(TESTFLAGS) -tags dist ./e2e/dist

e2e-flux: bin/deployed ## Compare what podmend follows with Flux's own kustomize package
	go -C e2e/flux test $(TESTFLAGS) -vet=off ./...

e2e-kubelet: build .cache/kubernetes ## Compare podmend with a real kubelet; needs root
	KUBERNETES_BIN=$(CURDIR)/.cache/kubernetes/bin go run ./e2e/kubelet -podmend bin/podmend -seed $(SEED) -count $(COUNT)

e2e-servers: build .cache/kubernetes .cache/debian ## Hold the profiles against real servers on that kubelet; needs root
	KUBERNETES_BIN=$(CURDIR)/.cache/kubernetes/bin go run ./e2e/kubelet -podmend bin/podmend -servers .cache/debian -out .cache/servers

.cache/debian: tools/debian-programs
	tools/debian-programs $@

clean: ## Remove all that make wrote
	rm -rf bin dist .cache

help: ## List the targets
	@sed -n 's/^\([a-z0-9-]*\):.*## \(.*\)/\1\t\2/p' Makefile | expand -t 16

bin/deployed:
	go build -o $@ ./e2e/deployed

# Each Go tool has a module of its own, so that it is built with the dependencies
# that its authors chose and stays out of the graph that importers of fn get.
bin/%: tools/%/go.mod tools/%/go.sum
	go -C $(<D) build -o $(CURDIR)/bin/ tool

.cache/%: tools/conda/%.yaml
	@command -v micromamba >/dev/null || { echo 'This needs micromamba, to fetch the programs in $<.' >&2; exit 1; }
	rm -rf $@
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --file $<

bin/helm3 bin/helm4: bin/%: .cache/%
	mkdir -p bin && ln -sf ../$</bin/helm $@ && touch $@

bin/actionlint bin/golangci-lint bin/goreleaser bin/shellcheck: .cache/tools
	mkdir -p bin && ln -sf ../$</$@ $@ && touch $@
