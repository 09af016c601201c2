// Package mountedit writes the repairs of volume mounts that several families of rules need.
package mountedit

import (
	"path"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// File makes a mount show one file of its volume.
func File(m *startup.Mount, mountPath, subPath string) []manifest.Edit {
	edits := []manifest.Edit{manifest.Set(m.Field.Get("subPath"), manifest.String(subPath))}
	if mountPath != m.Path {
		edits = slices.Insert(edits, 0, manifest.Set(m.Field.Get("mountPath"), manifest.String(mountPath)))
	}
	return edits
}

// EachFile turns a mount into one for each of some files of its volume, so that the directory keeps what the image has there.
func EachFile(m *startup.Mount, files []startup.File) []manifest.Edit {
	edits := File(m, path.Join(m.Path, files[0].Path), files[0].Path)
	var items []manifest.Literal
	for _, file := range files[1:] {
		items = append(items, Item(m.Name, path.Join(m.Path, file.Path), SubPath(file.Path)))
	}
	if len(items) > 0 {
		edits = append(edits, manifest.Append(m.Field.Parent(), items...))
	}
	return edits
}

// AsFile repairs a ConfigMap or Secret that is mounted whole at the path of one of its files.
func AsFile(m *startup.Mount, wanted vfs.Place) *finding.Repair {
	if !m.IsWholeProjection() || wanted.Path != m.Made.Path {
		return nil
	}
	for _, file := range m.Volume.Files {
		if file.Path == path.Base(m.Path) || len(m.Volume.Files) == 1 && file.Path != "" {
			return scriptedit.New(File(m, m.Path, file.Path)...).Repair("mount the file alone, with subPath: %s", file.Path)
		}
	}
	return nil
}

// SetMode lets whoever may read a projected file execute it, and the container's user in any case.
func SetMode(c *startup.Container, field manifest.Value, file *vfs.Node) *finding.Repair {
	mode := file.Mode | file.Mode&0o444>>2
	if c.User.Can(vfs.Execute, file.With(func(n *vfs.Node) { n.Mode = mode })) == vfs.No {
		mode |= 0o555
	}
	return scriptedit.New(manifest.Set(field, manifest.Octal(mode))).Repair("set the mode to %04o", mode)
}

// Item returns a new item of volumeMounts.
func Item(volume, mountPath string, more ...manifest.Pair) manifest.Literal {
	pairs := []manifest.Pair{{Key: "name", Value: manifest.String(volume)}, {Key: "mountPath", Value: manifest.String(mountPath)}}
	return manifest.Map(append(pairs, more...)...)
}

// SubPath returns the entry of an Item that picks one file of the volume.
func SubPath(name string) manifest.Pair {
	return manifest.Pair{Key: "subPath", Value: manifest.String(name)}
}

// EmptyDir returns a new item of volumes.
func EmptyDir(name string) manifest.Literal {
	return manifest.Map(manifest.Pair{Key: "name", Value: manifest.String(name)}, manifest.Pair{Key: "emptyDir", Value: manifest.Map()})
}
