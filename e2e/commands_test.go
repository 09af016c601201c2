package e2e

import "testing"

func TestFilter(t *testing.T)    { runScripts(t, "testdata/filter") }
func TestCheck(t *testing.T)     { runScripts(t, "testdata/check", "sh") }
func TestFix(t *testing.T)       { runScripts(t, "testdata/fix", "git") }
func TestTrace(t *testing.T)     { runScripts(t, "testdata/trace") }
func TestCommands(t *testing.T)  { runScripts(t, "testdata/commands") }
func TestKustomize(t *testing.T) { runScripts(t, "testdata/kustomize", "kustomize", "git") }
func TestKpt(t *testing.T)       { runScripts(t, "testdata/kpt", "kpt") }
func TestRender(t *testing.T)    { runScripts(t, "testdata/render", "kustomize", "git", "sh") }
func TestHelm(t *testing.T)      { runScripts(t, "testdata/helm", "helm3", "helm4", "sh") }
func TestFollow(t *testing.T)    { runScripts(t, "testdata/follow", "git", "helm3", "helm4", "kustomize") }

func TestSince(t *testing.T) {
	runScripts(t, "testdata/since", "git", "touch", "ls", "sh", "sed", "helm3")
}
