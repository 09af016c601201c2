package command

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var copySource = &rule.Rule{
	Name:   "copy-source",
	Family: "tool-install",
	Start:  checkCopySource,
	Doc: rule.Doc{
		Finds: "A step that copies or reads a file that is not there, copies a file onto itself, or leaves a link which leads nowhere in the volume.",
		Why: "Images move files between tags, a relative path depends on the working directory, and an unset variable expands to nothing. " +
			"Without `set -e` the init container still exits 0. The kubelet then makes a directory of the missing subPath, " +
			"and the main container fails with `not a directory`.",
		Repair: "Names the image's one file of that name. That is safe for an executable. " +
			"A near name, a directory and a copy that follows links are unsafe.",
		Limits: "The image must be in a lock or the catalog. After a program that podmend does not model, any file may exist.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: repo-server
spec:
  initContainers:
    - name: install-ksops
      image: viaductoss/ksops:v4.2.0
      command: [/bin/sh, -c]
      args:
        - mv $GOPATH/bin/kustomize /custom-tools/; echo done
      volumeMounts:
        - {name: custom-tools, mountPath: /custom-tools}
  containers:
    - name: repo-server
      image: quay.io/argoproj/argocd:v2.13.3
      args: [argocd-repo-server]
      volumeMounts:
        - {name: custom-tools, mountPath: /usr/local/bin/kustomize, subPath: kustomize}
  volumes:
    - {name: custom-tools, emptyDir: {}}
`,
	},
}

func checkCopySource(p *rule.Pass, c *startup.Container) {
	for _, f := range failures(c, badSource) {
		switch hiding := f.hiddenByMount(); {
		case f.Kind == shell.IsDirectory:
			reportFor(p, c, directoryAsFile(f))
		case f.Kind == shell.SameFile:
			report := f.finding("runs %s from %s to that same file.", f.Call.Name(), show(f.Place.Path))
			report.Advice = "Remove the step, or mount the volume at another path than the one that it copies from."
			p.Report(report)
		case f.Kind == shell.Unreadable:
			report := f.finding("runs %s on %s, which %s may not read.", f.Call.Name(), showWord(f.Word), rule.DescribeUser(c))
			report.Advice = "Run the container as the file's owner."
			p.Report(report)
		case hiding != nil:
			report := f.finding("runs %s on %s, but volume %s is mounted at %s and hides the image's files there.",
				f.Call.Name(), showWord(f.Word), hiding.Name, hiding.Path)
			report.Related = append([]finding.Related{{At: atMount(hiding), Note: "hidden by this mount"}}, report.Related...)
			report.Advice = "In this container, mount the volume at another path, and copy the files there."
			p.Report(report)
		default:
			reportFor(p, c, absentSource(f))
		}
	}
	for _, link := range danglingLinks(c) {
		reportFor(p, link.maker, link.finding())
	}
}

func absentSource(f failure) finding.Finding {
	holder := f.image()
	if m := f.mount(); m != nil {
		holder = "volume " + m.Name
	}
	report := f.finding("runs %s on %s, which is not in %s%s.", f.Call.Name(), showWord(f.Word), holder, whyAbsent(f))

	// Of dir/. and dir/*.jar it is the directory that may have moved.
	name, rest := strings.TrimSuffix(f.Word.Text, "/"), ""
	if f.Word.Globbed || path.Base(name) == "." {
		name, rest = path.Dir(name), "/"+path.Base(name)
	}
	candidates := f.namesakes(path.Base(name))
	executables := f.executablesNamed(path.Base(name))
	if rest == "" && len(executables) > 0 && f.Call.Name() != "cd" {
		candidates = executables
	}
	switch nearest, download := f.nearestSibling(name), downloadedBeside(f); {
	case rest == "" && download != "":
		report.Repair = edit().word(f.Word, download).repair("use %s, the name that the download has", show(download))
	case len(candidates) == 1 && rest == "":
		report.Repair = takeFrom(f, candidates[0])
	case len(candidates) == 1:
		report.Repair = takeContents(f, name, candidates[0].name)
	case len(candidates) > 1:
		report.Advice = "Name the one that you mean: there are " + pathsOf(candidates) + "."
	case nearest != "" && rest == "":
		// A directory is no misspelt file.
		if r, _ := f.pointAt(nearest); f.resolve(absolute(f.Dir, nearest)).Is(vfs.File) == vfs.Yes || takesDirectory(f.Call) {
			report.Repair = r.repair("use %s", show(nearest))
		}
	case nearest != "":
		report.Repair = takeContents(f, name, nearest)
	}
	if len(candidates) < 2 {
		report.Otherwise = whatIsThere(f)
	}
	if len(f.Word.Unset) > 0 {
		report.Otherwise += " If something sets the variable later, list it in cluster.injected.env."
	}
	return report
}

// downloadedBeside returns the word for the one download in the directory where the step looked, or "".
func downloadedBeside(f failure) string {
	dir, _ := path.Split(f.Word.Text)
	names := slices.DeleteFunc(f.list(absolute(f.Dir, dir)), func(name string) bool {
		file := f.resolve(absolute(f.Dir, dir+name)).Node
		return file == nil || file.Origin == nil || file.Origin.URL == "" || path.Ext(name) != path.Ext(f.Word.Text) && path.Ext(f.Word.Text) != "" || isArchive(name)
	})
	if len(names) != 1 {
		return ""
	}
	return dir + names[0]
}

func isArchive(name string) bool {
	return slices.Contains([]string{".gz", ".tgz", ".zip", ".xz", ".bz2", ".tar"}, path.Ext(name))
}

func whyAbsent(f failure) string {
	switch {
	case len(f.Word.Unset) > 0:
		return ": nothing sets $" + f.Word.Unset[0]
	case !path.IsAbs(f.Word.Text):
		return ": the working directory is " + show(f.Dir)
	default:
		return ""
	}
}

func takeFrom(f failure, source namesake) *finding.Repair {
	r, exact := f.pointAt(source.name)
	isLink := f.FS.ResolveLink(source.name, nil).Node.Kind == vfs.Link
	removable := !source.place.Mount.ReadOnly && f.c.User.Can(vfs.Write, source.place.Parent) == vfs.Yes
	summary := "use %s"
	if f.Call.Name() == "mv" && source.place.Node.Kind == vfs.File && (isLink || !removable) {
		r, summary = r.word(f.Call.Words[0], "cp"), "cp %s, which mv could not take"
	}
	copies := isCopy(f.Call) && (!isLink || !slices.ContainsFunc(f.Call.Words, isOption))
	readable := f.c.User.Can(vfs.Read, source.place.Node) == vfs.Yes && f.FS.Resolve(source.name, f.c.User).Exists() == vfs.Yes
	// A script that downloads may have meant a file of its own, and not the image's.
	fromImage := len(f.run.Downloads) == 0 || path.IsAbs(f.Word.Text) && !isScratch(f.Word.Text) && f.mount() == nil
	// A main container that runs without the file would begin to write where it never has.
	needed := f.severity == finding.Error || f.c.Role == workload.Init
	return safeIf(exact && needed && copies && readable && fromImage && isExecutable(f.c, source.place) && f.canDeliver(), r.repair(summary, show(source.name)))
}

// canDeliver reports whether the step is known to be able to write its targets.
func (f failure) canDeliver() bool {
	return len(f.Targets) > 0 && !slices.ContainsFunc(f.Targets, func(target vfs.Location) bool {
		name := pathIn(f.c, target)
		if name == "" && !target.InImage() {
			return true
		} else if name == "" {
			name = target.Path
		}
		place := f.FS.Resolve(name, f.c.User)
		return place.Parent == nil || place.Mount.ReadOnly || f.c.User.Can(vfs.Write, place.Parent) != vfs.Yes
	})
}

// takeContents changes the directory of a word, and leaves its pattern unquoted.
func takeContents(f failure, old, dir string) *finding.Repair {
	if !f.Word.Globbed {
		return edit().word(f.Word, dir+strings.TrimPrefix(f.Word.Text, old)).repair("use %s", show(dir))
	}
	if !strings.HasPrefix(f.Word.Source(), old+"/") || !isPlainWord(dir) {
		return nil
	}
	return edit().source(f.Word, 0, len(old), dir).repair("use %s", dir)
}

func directoryAsFile(f failure) finding.Finding {
	report := f.finding("runs %s on %s, which is a directory.", f.Call.Name(), showWord(f.Word))
	isSource := !slices.Contains(f.Targets, f.Place.Location())
	if report.Repair = mountAsFile(f); report.Repair == nil && isSource && f.Call.Name() == "cp" {
		report.Repair = edit().option(f.Call, "r", "fnpvL").repair("copy it with -r")
	}
	return report
}
