package e2e

import "testing"

func TestFilter(t *testing.T) { runScripts(t, "testdata/filter") }
func TestCheck(t *testing.T)  { runScripts(t, "testdata/check", "sh") }
func TestFix(t *testing.T)    { runScripts(t, "testdata/fix", "git") }
func TestSince(t *testing.T) {
	runScripts(t, "testdata/since", "git", "touch", "ls", "sh", "sed", "helm3")
}
func TestTrace(t *testing.T)     { runScripts(t, "testdata/trace") }
func TestCommands(t *testing.T)  { runScripts(t, "testdata/commands") }
func TestKustomize(t *testing.T) { runScripts(t, "testdata/kustomize", "kustomize", "git") }
func TestKpt(t *testing.T)       { runScripts(t, "testdata/kpt", "kpt") }
