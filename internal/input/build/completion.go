package build

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/internal/lib/memo"
)

// completion is a copy of a chart, with the dependencies that its charts folder lacks.
//
// Only Helm can tell which of them the values disable. So each that may be disabled starts as a stand-in
// whose template fails with its number, and is replaced by the real chart when Helm comes to render that.
type completion struct {
	Options
	standIns []standIn
}

type standIn struct {
	dependency
	parent []string // the folders of the charts that lead to it, the one that names it last
	path   string
}

var standInFailure = memo.Regexp(`podmend-needs-dependency-(\d+)`)

// completeChart renders a completed copy of the chart in dir.
func completeChart(ctx context.Context, dir string, o Options) ([]byte, error) {
	scratch, err := NewScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	o.Root = cmp.Or(o.Root, o.ChartRoot)
	if err := o.Root.checkTree(dir, map[string]bool{}); err != nil {
		return nil, err
	}
	c := &completion{Options: o}
	if err := c.copyChart(ctx, []string{dir}, scratch.dir); err != nil {
		return nil, err
	}
	if o.WithoutDefaults {
		if err := writeFile(filepath.Join(scratch.dir, ValuesFile), nil); err != nil {
			return nil, err
		}
	}
	for {
		out, err := template(ctx, scratch.dir, o)
		if err == nil {
			return out, nil
		}
		wanted, ok := c.takeStandIn(err)
		if !ok {
			return nil, err
		}
		if err := cmp.Or(os.RemoveAll(wanted.path), c.add(ctx, wanted)); err != nil {
			return nil, err
		}
	}
}

// takeStandIn returns the stand-in that Helm failed on, and only once.
func (c *completion) takeStandIn(failure error) (standIn, bool) {
	match := standInFailure().FindStringSubmatch(failure.Error())
	for i, s := range c.standIns {
		if match != nil && match[1] == fmt.Sprint(i) && s.path != "" {
			c.standIns[i].path = ""
			return s, true
		}
	}
	return standIn{}, false
}

// copyChart copies the last chart of a chain, with what it lacks.
func (c *completion) copyChart(ctx context.Context, chain []string, to string) error {
	from := chain[len(chain)-1]
	dependencies, err := lockedDependencies(from)
	if err = cmp.Or(err, copyTree(from, to)); err != nil {
		return err
	}
	vendored := vendoredIn(from)
	added := map[string]bool{} // one chart may be there under several aliases
	for i, d := range dependencies {
		key := d.Name + " " + d.Version
		if vendored[d.Name] || added[key] {
			continue
		}
		added[key] = true
		s := standIn{d, chain, filepath.Join(to, "charts", fmt.Sprint("dependency-", i))}
		if d.canBeDisabled() {
			err = c.addStandIn(s)
		} else {
			err = c.add(ctx, s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var archiveName = memo.Regexp(`^(.+?)(-v?\d+\.\d.*)?\.tgz$`)

// vendoredIn returns the names of the charts in a chart's charts folder.
func vendoredIn(dir string) map[string]bool {
	names := map[string]bool{}
	entries, _ := os.ReadDir(filepath.Join(dir, "charts")) // Most charts have none.
	for _, entry := range entries {
		if match := archiveName().FindStringSubmatch(entry.Name()); match != nil {
			names[match[1]] = true
		} else if chart, err := readMetadata(filepath.Join(dir, "charts", entry.Name()), ChartFile); err == nil {
			names[chart.Name] = true
		}
	}
	return names
}

var (
	plainVersion   = memo.Regexp(`^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$`)
	versionInRange = memo.Regexp(`\d+(\.\d+){0,2}(-[\w.]+)?`)
)

func (c *completion) addStandIn(s standIn) error {
	// Helm gives a chart its alias, and so its condition, only if its version is in the range. A range mostly starts with one.
	chart, err := yaml.Marshal(map[string]string{"apiVersion": "v2", "name": s.Name, "version": cmp.Or(versionInRange().FindString(s.Version), "0.0.0")})
	fails := fmt.Appendf(nil, `{{ fail "podmend-needs-dependency-%d" }}`, len(c.standIns))
	c.standIns = append(c.standIns, s)
	return cmp.Or(err, writeFile(filepath.Join(s.path, ChartFile), chart), writeFile(filepath.Join(s.path, "templates", "needed.yaml"), fails))
}

// add puts the real chart in a stand-in's place.
func (c *completion) add(ctx context.Context, s standIn) error {
	parent := s.parent[len(s.parent)-1]
	scheme, path, isURL := strings.Cut(s.Repository, "://")
	switch {
	case !isURL:
		return &UnavailableError{
			Reason: fmt.Sprintf("the dependency %s is not in the charts folder, and has no repository's address", s.Name),
			Cure:   "Run `helm dependency build` there.",
		}
	case scheme != "file":
		archive, err := c.Charts.Fetch(ctx, ChartRef{Repository: s.Repository, Name: s.Name, Version: s.Version})
		if err != nil {
			return err
		}
		return writeFile(s.path+".tgz", archive)
	}
	dir, err := c.Root.Resolve(pathFrom(parent, path))
	if err == nil {
		err = c.Root.checkTree(dir, map[string]bool{})
	}
	switch {
	case err != nil:
		return fmt.Errorf("the dependency %s: %w", s.Name, err)
	case !Exists(filepath.Join(dir, ChartFile)):
		return fmt.Errorf("the dependency %s: %s is no chart", s.Name, path)
	case slices.Contains(s.parent, dir):
		return fmt.Errorf("the dependency %s depends on itself", s.Name)
	}
	c.noteRead(dir)
	return c.copyChart(ctx, append(slices.Clip(s.parent), dir), s.path)
}

// pathFrom does not clean the path, since "link/.." is not ".".
func pathFrom(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

// copyTree follows links, as Helm does.
func copyTree(from, to string) error {
	info, err := os.Stat(from)
	switch {
	case err != nil:
		return err
	case info.Mode().IsRegular():
		data, err := os.ReadFile(from)
		return cmp.Or(err, writeFile(to, data))
	case !info.IsDir() || info.Name() == ".git":
		return nil
	}
	entries, err := os.ReadDir(from)
	for i := 0; err == nil && i < len(entries); i++ {
		err = copyTree(filepath.Join(from, entries[i].Name()), filepath.Join(to, entries[i].Name()))
	}
	return err
}
