package registry

import (
	"bytes"
	"io"
	"path"
	"slices"
	"unicode/utf8"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/memo"
)

// The bounds on the text of scripts. Past them a script's text is unknown.
const (
	maxScript       = 128 << 10
	maxLayerScripts = 8 << 20
	maxImageScripts = 32 << 20
)

var (
	shellLine = memo.Regexp(`(^|[/ \t])(ba|da|a)?sh(\s|$)`)
	// shellStart matches what files that are meant to be sourced start with, or comments that leave it open.
	shellStart = memo.Regexp(`^(\s*#.*\n)*\s*(#.*$|\w+=|[\w.-]+ *\(\)|(export|unset|readonly|declare|set|if|case|for|function|source|test|\[\[?|\.|:) )`)
	// shellEndings are those of files that only a shell reads.
	shellEndings = []string{".sh", ".bash", ".envsh", ".env", ".inc", ".subr", ".bashrc", ".profile"}
)

// script returns the text of the file that was just sniffed, if it is one to keep.
func (s *sniffer) script(p string, file image.File, size int64, rest io.Reader) (string, error) {
	if size > maxScript || s.scripts+int(size) > maxLayerScripts || !mayBeScript(p, file, s.buffer.Bytes()) {
		return "", nil
	}
	data, err := s.readUpTo(maxScript, rest)
	switch {
	case err != nil || int64(len(data)) != size || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return "", err
	case size == 0:
		return "\n", nil // it does the same, and "" is unknown
	}
	s.scripts += len(data)
	return string(data), nil
}

// mayBeScript tells by its start whether a shell may run or source a file. No finding
// follows from that: it keeps documents, data and keys out of the cache.
func mayBeScript(p string, file image.File, head []byte) bool {
	switch ending := path.Ext(p); {
	case file.Program.Interpreter != "":
		return shellLine().MatchString(file.Program.Interpreter)
	case slices.Contains(shellEndings, ending):
		return true
	case ending != "":
		return false
	}
	// A shell runs an executable without #! itself.
	return file.Mode&0o111 != 0 || shellStart().Match(head)
}
