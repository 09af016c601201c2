package standin

import (
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var foundLibrary = regexp.MustCompile(`(\S+) => (/\S+|not found)`)

// Unpacked returns files for an image on a Debian base, out of a folder of unpacked packages, with the libraries that they load.
// places maps a pattern of files or folders to their path in the image, or to "" for the same.
func Unpacked(root string, places map[string]string) ([]File, error) {
	var m machine
	var files []File
	for _, pattern := range slices.Sorted(maps.Keys(places)) {
		place := places[pattern]
		matches, _ := filepath.Glob(root + pattern) // The patterns are this program's own.
		if len(matches) == 0 {
			return nil, fmt.Errorf("%s has no %s", root, pattern)
		}
		for _, match := range matches {
			m.err = errors.Join(m.err, filepath.WalkDir(match, func(name string, entry fs.DirEntry, err error) error {
				if err != nil || !entry.Type().IsRegular() {
					return err
				}
				file := m.copy(name, strings.TrimPrefix(name, root))
				if place != "" {
					file.Path = place + strings.TrimPrefix(name, match)
				}
				if files = append(files, file); isDynamic(file.Text) {
					files = append(files, m.unpackedLibraries(root, name)...)
				}
				return nil
			}))
		}
	}
	return files, m.err
}

func isDynamic(content string) bool {
	program, err := elf.NewFile(strings.NewReader(content))
	return err == nil && program.Section(".dynamic") != nil
}

// unpackedLibraries looks among the unpacked packages first, and then on this machine.
func (m *machine) unpackedLibraries(root, program string) []File {
	dirs, _ := filepath.Glob(root + "/usr/lib/*-linux-gnu")
	old, _ := filepath.Glob(root + "/lib/*-linux-gnu")
	ldd := exec.Command("ldd", program)
	ldd.Env = append(ldd.Environ(), "LD_LIBRARY_PATH="+strings.Join(slices.Concat(dirs, old, []string{root + "/usr/lib"}), ":"))
	output, err := ldd.Output()
	m.err = errors.Join(m.err, err)
	var files []File
	for _, match := range foundLibrary.FindAllStringSubmatch(string(output), -1) {
		if !filepath.IsAbs(match[2]) {
			m.err = errors.Join(m.err, fmt.Errorf("%s needs %s", program, match[1]))
			continue
		}
		files = append(files, m.copy(match[2], "/usr/lib/"+match[1]))
	}
	return files
}
