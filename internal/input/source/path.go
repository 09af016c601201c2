package source

import "path/filepath"

// Absolute makes paths comparable. Without a working directory, relative paths fail where they are opened.
func Absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// RealPath returns a path as an App's Reads have it: absolute and, if it is there, without links.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(Absolute(path)); err == nil {
		return resolved
	}
	return Absolute(path)
}

// Relative spells an absolute path from the working directory, so that messages stay short.
func Relative(path string) string {
	if rel, err := filepath.Rel(Absolute("."), path); err == nil {
		return rel
	}
	return path
}

// pathFrom returns the path that an entry in a file of dir leads to.
func pathFrom(dir, entry string) string {
	if filepath.IsAbs(entry) {
		return entry
	}
	return filepath.Join(dir, entry)
}
