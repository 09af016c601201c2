package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/vfs"
)

// transfer is one source of cp, mv, install or ln, with the name that it gets.
type transfer struct {
	source, target Word
}

// parseCopy is parse for cp, mv and install. It records what the call is to copy, even if the model does not follow it.
func (t *tool) parseCopy(spec string) (arguments, bool) {
	args, ok := t.parse(spec)
	sources, dest := args.ends()
	for _, source := range sources {
		each := Copy{t.cleanPath(source), t.cleanPath(dest)}
		if len(t.result.Copies) < maxEntries && !slices.Contains(t.result.Copies, each) {
			t.result.Copies = append(t.result.Copies, each)
		}
	}
	return args, ok
}

func (t *tool) cleanPath(w Word) string {
	if strings.HasPrefix(w.Text, Unknown) {
		return Unknown
	}
	return path.Clean(t.absolute(w.Text))
}

// ends splits the operands of a copy into its sources and its destination.
func (a arguments) ends() (sources []Word, dest Word) {
	dest, intoDir := a.value("t")
	if n := len(a.operands); !intoDir && n > 0 {
		return a.operands[:n-1], a.operands[n-1]
	}
	return a.operands, dest
}

// checkedEnds is ends, with no sources if the step fails or the model cannot go on.
func (t *tool) checkedEnds(args arguments) (sources []Word, dest Word) {
	sources, dest = args.ends()
	switch vanished := t.call.vanished; {
	case dest.isUnknownGlob(), needsGNU(args) && t.mayBeBusyBox(), len(sources) == 0 && t.call.Name() == "ln":
		t.giveUp()
		return nil, dest
	case len(sources) > 0:
	case vanished != nil && vanished.At.Start > dest.At.Start && !args.has("t"):
		t.lacksOperand(NoDirectory)
	default:
		t.lacksOperand(NoSource)
	}
	return sources, dest
}

// needsGNU reports whether BusyBox may read a transfer differently: it may lack -t, and takes an empty directory name for the root.
func needsGNU(args arguments) bool {
	sources, dest := args.ends()
	intoEmptyName := dest.Text == "" && (len(sources) > 1 || args.has("n"))
	return args.has("t") || intoEmptyName
}

// transfers pairs each source with its target. With intoLink, a link to a directory counts as that directory.
func (t *tool) transfers(args arguments, intoLink bool) []transfer {
	sources, dest := t.checkedEnds(args)
	if len(sources) == 0 {
		return nil
	}
	place := t.look(dest, intoLink)
	isDir := place.Is(vfs.Dir).And(vfs.Is(!args.has("T")))
	switch {
	case !Known(dest.Text):
		isDir = vfs.No
	case args.has("t") || len(sources) > 1, sources[0].maySplit && isDir == vfs.Yes:
		t.aim(place)
		if !t.need(vfs.Is(!place.Barred), Denied, dest, place) || !t.need(isDir, NoDirectory, dest, place) {
			return nil
		}
	case isDir == vfs.Maybe && dest.hasFinalSlash() && t.look(sources[0], true).Is(vfs.Dir) == vfs.No:
		t.doubt()
	case isDir == vfs.Maybe:
		t.transferToEither(sources[0], dest, place)
		return nil
	}
	var all []transfer
	for _, source := range sources {
		target := dest
		if isDir != vfs.No {
			target.Text = strings.TrimSuffix(dest.Text, "/") + "/" + path.Base(source.Text)
		}
		all = append(all, transfer{source, target})
	}
	return all
}

// transferToEither follows a transfer whose destination may be a directory or the new name.
func (t *tool) transferToEither(source, dest Word, place vfs.Place) {
	t.aim(place)
	from := t.look(source, false)
	if missing := t.call.Name() != "ln" && !t.present(source, from); missing || !t.onWritableMount(dest, place) {
		return
	}
	origin := t.originOf(source, from)
	t.changeAnything(place, dest, origin)
	if t.call.Name() == "mv" && t.nameKnown(source) && !from.Mount.ReadOnly {
		t.fs = t.fs.Disturb(path.Dir(from.Path), t.User, nil)
	}
	if after := t.look(dest, true); after.Node != nil && !place.Mount.ReadOnly {
		// A directory that may be missing may now be the file.
		t.fs = t.fs.Put(after, after.Node.With(func(n *vfs.Node) {
			n.Kind, n.Mode, n.UID, n.GID, n.Origin = vfs.Anything, vfs.Unknown, vfs.Unknown, vfs.Unknown, origin
		}).Opened(origin))
	}
}

// originOf keeps a download's origin through copies.
func (t *tool) originOf(source Word, from vfs.Place) *vfs.Origin {
	if from.Node != nil && from.Node.Origin != nil && from.Node.Origin.URL != "" {
		return from.Node.Origin
	}
	return &vfs.Origin{At: source.At, Container: t.Container}
}

// isSameFile reports whether both ends of a transfer are known to be one regular file.
func isSameFile(from, to vfs.Place) bool {
	return from.Path == to.Path && from.Is(vfs.File).And(to.Is(vfs.File)) == vfs.Yes && !from.ThroughUnknown
}

// refuseSame fails a transfer of a file onto itself. The file stays, so nothing is missed for it later.
func (t *tool) refuseSame(each transfer, file vfs.Place) bool {
	t.targets = nil
	return t.need(vfs.No, SameFile, each.source, file)
}
