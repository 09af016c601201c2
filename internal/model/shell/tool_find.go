package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/vfs"
)

// finder is one run of find. It visits entries in the order of their names, which is taken not to matter.
type finder struct {
	*tool
	// words are those of the expression that are still to be read.
	words              []Word
	follow, acts       bool
	minDepth, maxDepth int64
	// quits is set for an expression with -quit, and hasQuit says whether that has been reached.
	quits   bool
	hasQuit vfs.Truth
	// printsMore is set when there may be more lines than were printed.
	printsMore bool
	batches    []*batch
	visited    int
}

// found is a file that find may come across.
type found struct {
	path  string
	place vfs.Place
}

// primary tests a file or acts on it. reached says whether find gets that far.
type primary func(file found, reached vfs.Truth) vfs.Truth

// batch is the command of an -exec, with the files for it that are sure and those that are not.
type batch struct {
	command     []Word
	sure, maybe []string
}

func (t *tool) findFiles() {
	f := &finder{tool: t, words: t.call.Words[1:], maxDepth: maxDepth, hasQuit: vfs.No}
	f.follow = f.accept("-L")
	roots := f.words
	if i := slices.IndexFunc(roots, func(w Word) bool { return w.IsOption() || w.Text == "!" || w.Text == "(" }); i >= 0 {
		roots = roots[:i]
	}
	f.words = f.words[len(roots):]
	if len(roots) == 0 {
		roots = []Word{t.call.Words[0].part(".")}
	}
	expression := f.alternatives()
	if len(f.words) > 0 || anyMaySplit(t.call.Words) || t.unknown {
		t.giveUp()
		return
	}
	if !f.acts {
		expression = both(expression, f.printPath)
	}
	for _, root := range roots {
		if place := t.look(root, f.follow); t.present(root, place) {
			f.visit(found{root.Text, place}, 0, place.Exists(), expression)
		}
	}
	for _, b := range f.batches {
		f.runBatch(b)
	}
	if f.printsMore {
		t.print(Unknown)
	}
}

func (f *finder) visit(file found, depth int64, there vfs.Truth, expression primary) {
	if there = there.And(f.hasQuit.Not()); there == vfs.No {
		return
	}
	if depth >= f.minDepth {
		expression(file, there)
	}
	if depth == f.maxDepth || file.place.Is(vfs.Dir) == vfs.No {
		return
	}
	dir := strings.TrimSuffix(file.path, "/") + "/"
	names, complete := f.list(file.place)
	f.visited += len(names)
	if enters := f.canList(file.place); !enters || f.visited > maxEntries || !f.spend(len(names)) {
		names, complete = nil, false
	}
	for _, name := range names {
		place := f.fs.ResolveLink(file.place.Path+"/"+name, nil)
		if f.follow && place.HasKind(vfs.Link) {
			place = f.followLink(place)
		}
		f.visit(found{dir + name, place}, depth+1, there.And(place.Exists()), expression)
	}
	if !complete && f.hasQuit != vfs.Yes {
		f.doubt() // It fails on a directory that it cannot read.
		expression(found{dir + Unknown, f.look(Word{Text: Unknown}, false)}, vfs.Maybe)
	}
}

// followLink returns where a link leads, or the link if that is nowhere.
func (f *finder) followLink(link vfs.Place) vfs.Place {
	target := f.fs.Resolve(link.Path, f.User)
	if target.Is(vfs.File) != vfs.Yes {
		f.doubt() // It may be a loop.
	}
	if target.Node == nil {
		return link
	}
	return target
}

func (f *finder) accept(texts ...string) bool {
	if len(f.words) == 0 || !slices.Contains(texts, f.words[0].Text) {
		return false
	}
	f.words = f.words[1:]
	return true
}

func (f *finder) next() string {
	if len(f.words) == 0 {
		f.giveUp()
		return Unknown
	}
	defer func() { f.words = f.words[1:] }()
	return f.words[0].Text
}

func (f *finder) alternatives() primary {
	left := f.sequence()
	if !f.accept("-o", "-or") {
		return left
	}
	return negated(both(negated(left), negated(f.alternatives())))
}

func (f *finder) sequence() primary {
	f.accept("-a", "-and")
	if ends := len(f.words) == 0 || slices.Contains([]string{"-o", "-or", ")"}, f.words[0].Text); ends || f.unknown {
		return constant(vfs.Yes)
	}
	if len(f.words) > maxEntries {
		f.giveUp()
	}
	return both(f.primary(), f.sequence())
}

func both(first, second primary) primary {
	return func(file found, reached vfs.Truth) vfs.Truth {
		answer := first(file, reached)
		if answer == vfs.No {
			return answer
		}
		return answer.And(second(file, reached.And(answer)))
	}
}

func negated(p primary) primary {
	return func(file found, reached vfs.Truth) vfs.Truth { return p(file, reached).Not() }
}

func constant(answer vfs.Truth) primary {
	return func(found, vfs.Truth) vfs.Truth { return answer }
}

func (f *finder) primary() primary {
	switch name := f.next(); name {
	case "!", "-not":
		return negated(f.primary())
	case "(":
		inner := f.alternatives()
		if !f.accept(")") {
			f.giveUp()
		}
		return inner
	case "-follow":
		f.follow = true
	case "-maxdepth":
		f.maxDepth = f.depthValue()
	case "-mindepth":
		f.minDepth = f.depthValue()
	case "-print":
		f.acts = true
		return f.printPath
	case "-quit":
		f.quits = true
		return f.quit
	case "-exec":
		f.acts = true
		return f.execAction()
	default:
		return f.fileTest(name, f.next())
	}
	return constant(vfs.Yes)
}

func (f *finder) depthValue() int64 {
	n, ok := integer(f.next())
	if !ok || n < 0 {
		f.giveUp()
	}
	return n
}

func (f *finder) fileTest(name, value string) primary {
	kind, isKind := map[string]vfs.Kind{"f": vfs.File, "d": vfs.Dir, "l": vfs.Link}[value]
	switch {
	case name == "-type" && isKind:
		return func(file found, _ vfs.Truth) vfs.Truth {
			return vfs.Is(file.place.HasKind(kind)).Or(vfs.Is(file.place.HasKind(vfs.Anything)).And(vfs.Maybe))
		}
	case name == "-name":
		return func(file found, _ vfs.Truth) vfs.Truth { return f.match(value, path.Base(file.path)) }
	case name == "-iname":
		return func(file found, _ vfs.Truth) vfs.Truth {
			return f.match(strings.ToLower(value), strings.ToLower(path.Base(file.path)))
		}
	case name == "-user":
		uid := f.id(value, true)
		return func(file found, _ vfs.Truth) vfs.Truth { return sameID(file.place.Node.UID, uid) }
	case name == "-group":
		gid := f.id(value, false)
		return func(file found, _ vfs.Truth) vfs.Truth { return sameID(file.place.Node.GID, gid) }
	case slices.Contains([]string{"-mmin", "-mtime", "-path", "-perm", "-size", "-type"}, name):
		f.doubt()
	default:
		f.giveUp()
	}
	return constant(vfs.Maybe)
}

func sameID(a, b int64) vfs.Truth {
	if a == vfs.Unknown || b == vfs.Unknown {
		return vfs.Maybe
	}
	return vfs.Is(a == b)
}

func (f *finder) printPath(file found, reached vfs.Truth) vfs.Truth {
	switch {
	case reached != vfs.Yes:
		f.printsMore = true
	case f.quits:
		// Which file comes first is not known.
		f.print(file.path[:1] + Unknown + "\n")
	default:
		f.print(file.path + "\n")
	}
	return vfs.Yes
}

func (f *finder) quit(_ found, reached vfs.Truth) vfs.Truth {
	f.hasQuit = f.hasQuit.Or(reached)
	return vfs.Yes
}

// execAction reads -exec COMMAND {} + and -exec COMMAND {} ;. Only the first makes find fail with its command.
func (f *finder) execAction() primary {
	end := slices.IndexFunc(f.words, func(w Word) bool { return w.Text == ";" || w.Text == "+" })
	if end < 2 || slices.IndexFunc(f.words, func(w Word) bool { return strings.Contains(w.Text, "{}") }) != end-1 || f.words[end-1].Text != "{}" {
		f.giveUp()
		return constant(vfs.Maybe)
	}
	b, together := &batch{command: f.words[:end]}, f.words[end].Text == "+"
	f.words = f.words[end+1:]
	if !together {
		return func(file found, reached vfs.Truth) vfs.Truth { return f.runCommand(b, []string{file.path}, reached).ok }
	}
	f.batches = append(f.batches, b)
	return func(file found, reached vfs.Truth) vfs.Truth {
		if reached == vfs.Yes {
			b.sure = append(b.sure, file.path)
		} else {
			b.maybe = append(b.maybe, file.path)
		}
		return vfs.Yes
	}
}

func (f *finder) runBatch(b *batch) {
	switch st := f.runCommand(b, b.sure, vfs.Yes); st.ok {
	case vfs.No:
		f.failing, f.fault = true, cmp.Or(f.fault, st.fault)
	case vfs.Maybe:
		f.assume(st)
		f.doubt()
	case vfs.Yes:
	}
	if f.runCommand(b, b.maybe, vfs.Maybe).ok != vfs.Yes {
		f.doubt()
	}
}

// runCommand runs the command of an -exec on files. If it may not be reached, its faults do not count.
func (f *finder) runCommand(b *batch, files []string, reached vfs.Truth) status {
	if len(files) == 0 || f.end != running {
		return success
	}
	last := len(b.command) - 1
	words := slices.Clone(b.command[:last])
	for _, file := range files {
		words = append(words, b.command[last].part(file))
	}
	sub, before, faults, launches := f.subshell(), f.fs, len(f.faults), len(f.launches)
	sub.replaced = false
	if reached != vfs.Yes {
		sub.guarded, sub.stdout = true, &stream{}
	}
	st := sub.executeFromWrapper(f.call.with(words))
	if reached == vfs.Yes {
		return st
	}
	f.fs, f.faults, f.launches, f.printsMore = before.Join(f.fs), f.faults[:faults], f.launches[:launches], true
	return unsure
}
