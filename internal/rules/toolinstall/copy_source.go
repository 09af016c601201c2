package toolinstall

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/mountedit"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var copySource = &rule.Rule{
	Name:   "copy-source",
	Family: "tool-install",
	Step:   finding.Run,
	Start:  checkCopySource,
	Doc: rule.Doc{
		Finds: "A step that copies or reads a file that is not there, copies a file onto itself, or leaves a link which leads nowhere in the volume.",
		Why: "Images move files between tags, a relative path depends on the working directory, and an unset variable expands to nothing. " +
			"Without `set -e` the init container still exits 0. The kubelet then makes a directory of the missing subPath, " +
			"and the main container fails with `not a directory`.",
		Repair: "Names the image's one file of that name. That is safe where a program is wanted and the pod never gets ready without it, " +
			"or the copy lands in an emptyDir and on no container's PATH. " +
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
	for _, f := range diagnosis.Failures(c, diagnosis.BadSource) {
		switch hiding := f.HiddenByMount(); {
		case f.Kind == shell.IsDirectory:
			scriptedit.Report(p, c, directoryAsFile(f))
		case f.Kind == shell.SameFile:
			report := f.Finding("runs %s from %s to that same file.", f.Call.Name(), rule.Show(f.Place.Path))
			report.Advice = "Remove the step, or mount the volume at another path than the one that it copies from."
			p.Report(report)
		case f.Kind == shell.Unreadable:
			report := f.Finding("runs %s on %s, which %s may not read.", f.Call.Name(), rule.ShowWord(f.Word), rule.DescribeUser(c))
			report.Advice = "Run the container as the file's owner."
			p.Report(report)
		case hiding != nil:
			report := f.Finding("runs %s on %s, but volume %s is mounted at %s and hides the image's files there.",
				f.Call.Name(), rule.ShowWord(f.Word), hiding.Name, hiding.Path)
			report.Related = append([]finding.Related{{At: diagnosis.AtMount(hiding), Note: "hidden by this mount"}}, report.Related...)
			report.Advice = "In this container, mount the volume at another path, and copy the files there."
			p.Report(report)
		default:
			scriptedit.Report(p, c, absentSource(f))
		}
	}
	for _, link := range danglingLinks(c) {
		scriptedit.Report(p, link.maker, link.finding())
	}
}

func absentSource(f diagnosis.Failure) finding.Finding {
	holder := f.Image()
	if m := f.Mount(); m != nil {
		holder = "volume " + m.Name
	}
	report := f.Finding("runs %s on %s, which is not in %s%s.", f.Call.Name(), rule.ShowWord(f.Word), holder, f.WhyAbsent())

	// Of dir/. and dir/*.jar it is the directory that may have moved.
	name, rest := strings.TrimSuffix(f.Word.Text, "/"), ""
	if f.Word.Globbed || path.Base(name) == "." {
		name, rest = path.Dir(name), "/"+path.Base(name)
	}
	candidates := f.FilesNamed(path.Base(name))
	executables := f.Executables(candidates)
	switch {
	case rest != "" || f.Call.Name() == "cd":
	case !wantsProgram(f):
		candidates = slices.DeleteFunc(candidates, func(c diagnosis.Candidate) bool { return isInstalledProgram(f.Container, c) })
	case len(executables) > 0:
		candidates = executables
	}
	switch download := downloadedBeside(f); {
	case rest == "" && download != "":
		report.Repair = scriptedit.New().Word(f.Word, download).Repair("use %s, the name that the download has", rule.Show(download))
	case len(candidates) == 1 && rest == "":
		report.Repair = takeFrom(f, candidates[0])
	case len(candidates) == 1:
		report.Repair = takeContents(f, name, candidates[0].Name)
	case len(candidates) > 1:
		report.Advice = "Name the one that you mean: there are " + diagnosis.PathsOf(candidates) + "."
	default:
		report.Repair = takeSibling(f, name, rest == "")
	}
	if len(candidates) < 2 {
		report.Otherwise = f.WhatIsThere()
	}
	if len(f.Word.Unset) > 0 {
		report.Otherwise += " If something sets the variable later, list it in cluster.injected.env."
	}
	return report
}

// takeSibling corrects a misspelt element of name, which is the whole source or else its directory. It may return nil.
func takeSibling(f diagnosis.Failure, name string, isWhole bool) *finding.Repair {
	nearest := f.NearestSibling(name)
	switch {
	case nearest == "":
		return nil
	case !isWhole:
		return takeContents(f, name, nearest)
	}
	r, _ := scriptedit.PointAt(f.Fault, nearest)
	return r.Require(suitsStep(f, nearest)).Repair("use %s", rule.Show(nearest))
}

// suitsStep reports whether a path is a file, or the step takes a directory too.
func suitsStep(f diagnosis.Failure, name string) bool {
	takesDirectory := f.Call.Name() == "cd" || f.Call.HasOption("r", "R", "a")
	return takesDirectory || f.Resolve(diagnosis.Absolute(f.Dir, name)).Is(vfs.File) == vfs.Yes
}

// wantsProgram reports whether the missing source was a program: it lay where
// programs do, or its copy is run, or is mounted over a program or on PATH.
func wantsProgram(f diagnosis.Failure) bool {
	if diagnosis.HoldsPrograms(f.Container, path.Dir(diagnosis.Absolute(f.Dir, f.Word.Text))) {
		return true
	}
	copies := slices.Concat(f.Targets, f.Redirections())
	return slices.ContainsFunc(f.Container.Walk.Containers, func(c *startup.Container) bool {
		return slices.ContainsFunc(copies, func(target vfs.Location) bool { return takesAsProgram(c, target) })
	})
}

func takesAsProgram(c *startup.Container, file vfs.Location) bool {
	name := diagnosis.PathIn(c, file)
	if name == "" {
		return false
	}
	runsIt := func(fault *shell.Fault) bool {
		return (fault.Kind == shell.NotFound || fault.Kind == shell.NotExecutable) && fault.Place.Path == name
	}
	return diagnosis.HoldsPrograms(c, path.Dir(name)) || diagnosis.IsExecutable(c, c.ImageFS.Resolve(name, nil)) ||
		slices.ContainsFunc(c.Runs, func(run *startup.Run) bool { return slices.ContainsFunc(run.Faults, runsIt) })
}

func isInstalledProgram(c *startup.Container, candidate diagnosis.Candidate) bool {
	return diagnosis.IsExecutable(c, candidate.Place) && diagnosis.HoldsPrograms(c, path.Dir(candidate.Name))
}

// downloadedBeside returns the word for the one download in the directory where the step looked, or "".
func downloadedBeside(f diagnosis.Failure) string {
	wasDownloaded := func(o *vfs.Origin) bool { return o.URL != "" }
	if !f.Holds(wasDownloaded) {
		return "" // This spares a look at each of the hundreds of files in a folder such as /bin.
	}
	dir, _ := path.Split(f.Word.Text)
	names := slices.DeleteFunc(f.List(diagnosis.Absolute(f.Dir, dir)), func(name string) bool {
		file := f.Resolve(diagnosis.Absolute(f.Dir, dir+name)).Node
		isDownload := file != nil && file.Origin.Matches(wasDownloaded)
		endingFits := path.Ext(f.Word.Text) == "" || path.Ext(f.Word.Text) == path.Ext(name)
		return !isDownload || !endingFits || wellknown.ArchiveEndings.Ends(name)
	})
	if len(names) != 1 {
		return ""
	}
	return dir + names[0]
}

func takeFrom(f diagnosis.Failure, source diagnosis.Candidate) *finding.Repair {
	r, exact := scriptedit.PointAt(f.Fault, source.Name)
	isLink := f.FS.ResolveLink(source.Name, nil).Node.Kind == vfs.Link
	removable := !source.Place.Mount.ReadOnly && f.Container.User.Can(vfs.Write, source.Place.Parent) == vfs.Yes
	summary := "use %s"
	if movesFile := f.Call.Name() == "mv" && source.Place.Node.Kind == vfs.File; movesFile && (isLink || !removable) {
		r, summary = r.Word(f.Call.Words[0], "cp"), "cp %s, which mv could not take"
	}
	copies := diagnosis.IsCopy(f.Call) && (!isLink || !slices.ContainsFunc(f.Call.Words, shell.Word.IsOption))
	readable := f.Container.User.Can(vfs.Read, source.Place.Node) == vfs.Yes && f.FS.Resolve(source.Name, f.Container.User).Exists() == vfs.Yes
	// A script that downloads may have meant a file of its own, and not the image's.
	fromImage := len(f.Run.Downloads) == 0 || path.IsAbs(f.Word.Text) && !diagnosis.IsScratch(f.Word.Text) && f.Mount() == nil
	isMeant := exact && fromImage && wantsProgram(f) && diagnosis.IsExecutable(f.Container, source.Place)
	return scriptedit.AskSafeIf(isMeant && copies && readable && canDeliver(f), r.Repair(summary, rule.Show(source.Name)))
}

// canDeliver reports whether the step is known to be able to write its targets.
func canDeliver(f diagnosis.Failure) bool {
	return len(f.Targets) > 0 && !slices.ContainsFunc(f.Targets, func(target vfs.Location) bool {
		name := diagnosis.PathIn(f.Container, target)
		if name == "" && !target.InImage() {
			return true
		} else if name == "" {
			name = target.Path
		}
		place := f.FS.Resolve(name, f.Container.User)
		return place.Parent == nil || place.Mount.ReadOnly || f.Container.User.Can(vfs.Write, place.Parent) != vfs.Yes
	})
}

// takeContents changes the directory of a word, and leaves its pattern unquoted.
func takeContents(f diagnosis.Failure, old, dir string) *finding.Repair {
	if !f.Word.Globbed {
		return scriptedit.New().Word(f.Word, dir+strings.TrimPrefix(f.Word.Text, old)).Repair("use %s", rule.Show(dir))
	}
	if !strings.HasPrefix(f.Word.Source(), old+"/") || !scriptedit.IsPlainWord(dir) {
		return nil
	}
	return scriptedit.New().Source(f.Word, 0, len(old), dir).Repair("use %s", dir)
}

func directoryAsFile(f diagnosis.Failure) finding.Finding {
	report := f.Finding("runs %s on %s, which is a directory.", f.Call.Name(), rule.ShowWord(f.Word))
	isSource := !slices.Contains(f.Targets, f.Place.Location())
	if report.Repair = mountedit.AsFile(f.Mount(), f.Place); report.Repair == nil && isSource && f.Call.Name() == "cp" {
		report.Repair = scriptedit.New().Option(f.Call, "r", "fnpvL").Repair("copy it with -r")
	}
	return report
}
