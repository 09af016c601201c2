package image

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
)

// maxNames bounds the memory of a lock, in which two bytes can imply a directory.
const maxNames = 1_000_000

var errTooManyNames = fmt.Errorf("the images list more than %d names; split the lock", maxNames)

// A listing is a Tree as text, the `files` of an entry. docs/lock.md describes it.
//
//	/bin complete
//	  elf static busybox: busybox
//	  link to=busybox: ash cat "odd name"

// kind is the first word of a line of files.
type kind struct {
	defaults   File
	attributes []string // beside mode, uid and gid
}

var kinds = map[string]kind{
	"dir":     {defaults: impliedDir},
	"file":    {File{Mode: 0o644}, []string{"caps", "effective"}},
	"exec":    {File{Mode: 0o755}, []string{"caps", "effective"}},
	"special": {defaults: File{Type: Special, Mode: 0o644}},
	"link":    {File{Type: Symlink, Mode: 0o777}, []string{"to"}},
	"script":  {File{Mode: 0o755}, []string{"interpreter", "caps", "effective"}},
	"elf":     {File{Mode: 0o755, Program: Program{ELF: true, LoaderUnknown: true}}, []string{"static", "loader", "arch", "busybox", "caps", "effective"}},
}

// listingError is a fault in the line of a listing that starts at offset.
type listingError struct {
	offset int
	error
}

// parse adds a listing to t. A later line replaces what an earlier one said of a name.
func (t *Tree) parse(text string) error {
	var dir *node
	offset := 0
	for raw := range strings.Lines(text) {
		var err error
		switch line := strings.TrimSpace(raw); {
		case line == "", line[0] == '#':
		case namesDirectory(line):
			if dir, err = t.parseDirectory(line); err == nil && dir.children == nil {
				dir.children = make(map[string]*node, expectedNames(text[offset+len(raw):]))
			}
		default:
			dir, err = t.parseFiles(dir, line)
		}
		if t.size > maxNames {
			err = errTooManyNames
		}
		if err != nil {
			return listingError{offset + len(raw) - len(strings.TrimLeft(raw, " \t")), err}
		}
		offset += len(raw)
	}
	return nil
}

func namesDirectory(line string) bool {
	return strings.HasPrefix(line, "/") || strings.HasPrefix(line, `"`)
}

// expectedNames estimates how many names follow before the next directory. Growing their map would cost more than reading them.
func expectedNames(text string) (count int) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); namesDirectory(line) {
			break
		}
		count += strings.Count(line, " ")
	}
	return min(count, 4096)
}

func (t *Tree) parseDirectory(line string) (*node, error) {
	p, rest, err := cutWord(line)
	if err := cmp.Or(err, checkPath(p)); err != nil {
		return nil, err
	}
	if rest != "" && rest != "complete" {
		return nil, fmt.Errorf("only the word complete may follow the directory %q, not %q", p, rest)
	}
	dir := t.directory(p)
	dir.complete = dir.complete || rest != ""
	return dir, nil
}

func checkPath(p string) error {
	if !path.IsAbs(p) || path.Clean(p) != p || len(p) > linux.PathMax {
		return fmt.Errorf("%q is not a clean absolute path", p)
	}
	return nil
}

// parseFiles reads a line of files into dir, and returns the directory of the next line.
func (t *Tree) parseFiles(dir *node, line string) (*node, error) {
	word, rest, err := cutWord(line)
	if err != nil {
		return nil, err
	}
	attributes, rest, err := cutAttributes(rest)
	if err != nil {
		return nil, err
	}
	names, err := parseNames(rest)
	if err != nil {
		return nil, err
	}
	switch {
	case (word == "searched" || word == "maybe") && len(attributes) > 0:
		return nil, fmt.Errorf("%s takes no attributes", word)
	case word == "searched":
		t.markSearched(slices.Values(names))
		return dir, nil
	case dir == nil:
		return nil, errors.New("files must follow a line that names their directory, such as /usr/bin")
	case word == "maybe":
		for _, name := range names {
			*t.child(dir, name) = node{}
		}
		return dir, nil
	}
	file, err := describe(word, attributes)
	if err != nil {
		return nil, err
	}
	t.putAll(dir, names, file)
	return dir, nil
}

// attribute is `key=value`, or a bare key.
type attribute struct{ key, value string }

// cutAttributes reads up to the colon, and returns what follows it.
func cutAttributes(s string) (attributes []attribute, rest string, err error) {
	for s != "" {
		if after, ok := strings.CutPrefix(s, ":"); ok {
			return attributes, strings.TrimLeft(after, " \t"), nil
		}
		var a attribute
		if a.key, s, err = cutWord(s); err != nil {
			return nil, "", err
		}
		if after, ok := strings.CutPrefix(s, "="); ok {
			if a.value, s, err = cutWord(after); err != nil {
				return nil, "", err
			}
		}
		attributes = append(attributes, a)
	}
	return nil, "", errors.New("a colon must stand before the names, as in `exec: kustomize helm`")
}

func parseNames(s string) (names []string, err error) {
	names = make([]string, 0, min(strings.Count(s, " ")+1, lineWidth))
	for s != "" {
		var name string
		if name, s, err = cutWord(s); err != nil {
			return nil, err
		}
		if !isName(name) {
			return nil, fmt.Errorf("%q is not a name in a directory", name)
		}
		names = append(names, name)
	}
	return names, nil
}

func isName(s string) bool { return s != "" && s != "." && s != ".." && !strings.Contains(s, "/") }

// isDelimiter reports whether a character ends a bare word.
func isDelimiter(r rune) bool { return r == ' ' || r == '\t' || r == '"' || r == ':' || r == '=' }

// cutWord takes a bare or quoted word, and the blanks after it, off the front of s.
func cutWord(s string) (word, rest string, err error) {
	end := 0
	for end < len(s) && !isDelimiter(rune(s[end])) {
		end++
	}
	switch {
	case end == len(s):
		word = s
	case strings.HasPrefix(s, `"`):
		quoted, _ := strconv.QuotedPrefix(s) // on failure, so does Unquote
		if word, err = strconv.Unquote(quoted); err != nil {
			return "", "", fmt.Errorf("the quotes or escapes in %q are broken", s)
		}
		rest = s[len(quoted):]
	default:
		word, rest = s[:end], s[end:]
	}
	if word == "" {
		return "", "", fmt.Errorf("expected a word at %q; quote one that holds a blank, a colon or an equals sign", s)
	}
	return word, strings.TrimLeft(rest, " \t"), nil
}

// describe turns the head of a line into a File.
func describe(word string, attributes []attribute) (File, error) {
	k, ok := kinds[word]
	if !ok {
		return File{}, fmt.Errorf("%q is not a kind of file: use dir, file, exec, elf, script, link, special or maybe", word)
	}
	file := k.defaults
	allowed := append([]string{"mode", "uid", "gid"}, k.attributes...)
	for _, a := range attributes {
		if !slices.Contains(allowed, a.key) {
			return File{}, fmt.Errorf("%s has no attribute %q: use %s", word, a.key, strings.Join(allowed, ", "))
		}
		if !file.set(a) {
			return File{}, fmt.Errorf("%q is not a value for %s", a.value, a.key)
		}
	}
	if file.Type == Symlink && file.Target == "" {
		return File{}, errors.New("a link needs its target, as in `link to=busybox: sh`")
	}
	return file, nil
}

// set reports whether the attribute's value suits its key.
func (f *File) set(a attribute) bool {
	var err error
	switch a.key {
	case "static":
		f.Program.Loader, f.Program.LoaderUnknown = "", false
		return a.value == ""
	case "busybox":
		f.Program.BusyBox = true
		return a.value == ""
	case "effective":
		f.Program.Capabilities.Effective = true
		return a.value == ""
	case "caps":
		for name := range strings.SplitSeq(a.value, ",") {
			capability, ok := linux.ParseCapability(name)
			if !ok {
				return false
			}
			f.Program.Capabilities.Permitted |= capability
		}
	case "mode":
		var mode uint64
		mode, err = strconv.ParseUint(a.value, 8, 12)
		f.Mode = uint32(mode)
	case "uid":
		f.UID, err = strconv.ParseInt(a.value, 10, 64)
	case "gid":
		f.GID, err = strconv.ParseInt(a.value, 10, 64)
	case "to":
		f.Target = a.value
	case "interpreter":
		f.Program.Interpreter = a.value
	case "loader":
		f.Program.Loader, f.Program.LoaderUnknown = a.value, false
	case "arch":
		f.Program.Arch = a.value
	}
	return err == nil && a.value != ""
}
