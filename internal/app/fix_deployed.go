package app

import (
	"context"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Several objects may deploy one folder, each with changes of its own, and only the folder's files can be
// repaired. So fix repairs such a folder as it would any other, but only where all its deployments agree.

const (
	releaseObstacle    = "podmend does not edit charts or their values. Change the values, or patch what the chart renders"
	deploymentObstacle = "fix repairs only the folders that it is given, where a folder by itself and each of its deployments call for the same. " +
		"Change the line that is shown, or patch this deployment"
)

// deployment is a followed app, and the repairs that it would get.
type deployment struct {
	App
	repairs map[repairAt]bool
	errors  int
}

// repairAt tells a repair by its place in the files, which is the same in every build of them.
type repairAt struct {
	file, rule, summary string
	line                int
}

func (a App) repairAt(f *finding.Finding) repairAt {
	position := f.At.Position()
	if built := a.origin().Build; built != nil {
		position = built.Locate(f.At)
	}
	return repairAt{source.RealPath(position.File), f.Rule, f.Repair.Summary, position.Line}
}

// repairedFolder is a deployed folder with its planned changes.
type repairedFolder struct {
	App
	*mending
}

func (in *Input) fixDeployed(ctx context.Context, fixed *Fixed, preview bool) error {
	deployments, readers, err := in.deployments()
	if err != nil {
		return err
	}
	var folders []repairedFolder
	for _, a := range in.deployedFiles {
		m, err := a.mendWhereAgreed(ctx, readers)
		if err != nil {
			return err
		}
		if m != nil && len(m.changes) > 0 {
			folders = append(folders, repairedFolder{a, m})
		}
	}
	for {
		results, harmed, err := redeploy(ctx, deployments, folders)
		if err != nil {
			return err
		}
		if harmed != nil {
			folders = slices.DeleteFunc(folders, harmed.reads)
			continue
		}
		for _, folder := range folders {
			fixed.addMade(folder.App, folder.mending, preview)
		}
		for _, m := range results {
			fixed.add(m.after, m.left)
		}
		return nil
	}
}

// deployments returns the followed apps, and by real path those that read each file.
func (in *Input) deployments() (all []*deployment, readers map[string][]*deployment, err error) {
	readers = map[string][]*deployment{}
	for _, a := range in.Apps {
		if a.deployed == nil {
			continue
		}
		d := &deployment{App: a, repairs: map[repairAt]bool{}}
		all = append(all, d)
		for _, path := range a.Reads {
			readers[path] = append(readers[path], d)
		}
		a.config.Annotate = false
		outcome, err := a.run(a.Resources())
		if err != nil {
			return nil, nil, err
		}
		d.errors = countErrors(outcome.Findings)
		for i := range outcome.Findings {
			if f := &outcome.Findings[i]; f.Applied && a.deploysAsWritten(f.Repair) {
				d.repairs[a.repairAt(f)] = true
			}
		}
	}
	return all, readers, nil
}

// deploysAsWritten reports whether a repair brings no text that Flux would substitute.
func (a App) deploysAsWritten(repair *finding.Repair) bool {
	return !a.deployed.Substituted || !slices.ContainsFunc(repair.Edits, func(e manifest.Edit) bool {
		return strings.Contains(e.After(), "${") || strings.Contains(e.After(), "$$")
	})
}

func countErrors(findings []finding.Finding) (n int) {
	for _, f := range findings {
		if f.Severity == finding.Error {
			n++
		}
	}
	return n
}

// mendWhereAgreed plans the repairs that every deployment of the folder would get too. It returns nil if those cannot be told apart from the rest.
func (a App) mendWhereAgreed(ctx context.Context, readers map[string][]*deployment) (*mending, error) {
	for {
		m, err := a.mend(ctx)
		if err != nil {
			return nil, err
		}
		ignored := a.config
		for i := range m.made.Findings {
			f := &m.made.Findings[i]
			at, file := a.repairAt(f), build.Entry(a.Dir)
			if a.Kind == build.KindPlain {
				file = at.file
			}
			if !slices.ContainsFunc(readers[source.RealPath(file)], func(d *deployment) bool { return !d.repairs[at] }) {
				continue
			}
			ignore := config.Ignore{Rule: f.Rule, Kind: f.Owner.Kind, Name: f.Owner.Name, Container: f.Container}
			if slices.Contains(a.config.Ignore, ignore) {
				return nil, nil
			}
			ignored.Ignore = append(slices.Clip(ignored.Ignore), ignore)
		}
		if len(ignored.Ignore) == len(a.config.Ignore) {
			return m, nil
		}
		a.config = ignored
	}
}

// reads reports whether the deployment reads a file that a repair changes.
func (d *deployment) reads(folder repairedFolder) bool {
	for _, c := range folder.changes {
		if slices.Contains(d.Reads, source.RealPath(c.Path)) {
			return true
		}
	}
	return false
}

// redeploy judges each deployment after the changes. It stops at one that they harm, as by breaking one of its patches.
func redeploy(ctx context.Context, deployments []*deployment, folders []repairedFolder) (results []*mending, harmed *deployment, err error) {
	overlay := map[string][]byte{}
	for _, folder := range folders {
		for _, c := range folder.changes {
			overlay[source.RealPath(c.Path)] = c.After
		}
	}
	for _, d := range deployments {
		m := &mending{after: d.App}
		isChanged := slices.ContainsFunc(d.Reads, func(path string) bool { return overlay[path] != nil })
		if isChanged {
			m.after.deployed = d.deployed.After(ctx, overlay)
			m.after.App = m.after.deployed.App
		}
		if err := m.judgeRest(); err != nil {
			return nil, nil, err
		}
		if isChanged && (len(m.after.gaps()) > len(d.gaps()) || countErrors(m.left.Findings) > d.errors) {
			return nil, d, nil
		}
		results = append(results, m)
	}
	return results, nil, nil
}

// countDeployedProposals counts the proposals for the followed apps that their folders get by themselves too, which is where fix makes them.
func (in *Input) countDeployedProposals(p *Proposals, outcomes []*engine.Outcome) {
	proposed := map[repairAt]bool{}
	for i, a := range in.Apps {
		for _, f := range outcomes[i].Findings {
			if a.deployed != nil && f.Repair != nil {
				proposed[a.repairAt(&f)] = true
			}
		}
	}
	if len(proposed) == 0 {
		return
	}
	for _, a := range in.deployedFiles {
		if outcome, err := a.judge(); err == nil {
			p.count(slices.DeleteFunc(outcome.Findings, func(f finding.Finding) bool { return f.Repair == nil || !proposed[a.repairAt(&f)] }), a.leastFixed())
		}
	}
}
