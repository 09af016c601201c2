package registry

import (
	"bufio"
	"bytes"
	"debug/elf"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/memo"
)

const (
	// shebangSize is how much of a script Linux looks at.
	shebangSize = 256
	// binarySize is how much of a program is searched. Shells, BusyBox and coreutils are smaller.
	binarySize = 4 << 20
	// accountsSize is the largest /etc/passwd or /etc/group that is read.
	accountsSize = 64 << 10
)

// clues is what the content of a file tells about the image as a whole.
type clues struct {
	Text      string // of an account file or os-release
	HasText   bool
	Shell     string // dash or bash
	Pipefail  bool
	BusyBox   string // its version
	GNU       bool   // one of GNU's coreutils
	Uutils    bool   // their namesake in Rust
	Coreutils string // the version that such a program or a package database gives
}

// sniffer reads files as they stream past, through one buffer.
type sniffer struct {
	buffer  bytes.Buffer
	scripts int // the size of those kept so far
}

func (s *sniffer) sniff(p string, size int64, content io.Reader) (image.Program, *clues, error) {
	s.buffer.Reset()
	head, err := s.readUpTo(shebangSize, content)
	switch name := path.Base(p); {
	case err != nil:
		return image.Program{}, nil, err
	case bytes.HasPrefix(head, []byte(elf.ELFMAG)):
		return s.sniffBinary(name, size, content)
	case bytes.HasPrefix(head, []byte("#!")):
		return image.Program{Interpreter: image.Interpreter(head)}, nil, nil
	case (name == "passwd" || name == "group" || name == "os-release") && size <= accountsSize:
		text, err := s.readUpTo(accountsSize, content)
		return image.Program{}, &clues{Text: string(text), HasText: true}, err
	}
	if db := slices.IndexFunc(packageDatabases, func(db packageDatabase) bool { return strings.HasSuffix(p, db.path) }); db >= 0 {
		return image.Program{}, &clues{Coreutils: packageDatabases[db].coreutils(io.MultiReader(&s.buffer, content))}, nil
	}
	return image.Program{}, nil, nil
}

// readUpTo returns the first n bytes of the file, or all of a shorter one.
func (s *sniffer) readUpTo(n int, content io.Reader) ([]byte, error) {
	_, err := s.buffer.ReadFrom(io.LimitReader(content, int64(n-s.buffer.Len())))
	return s.buffer.Bytes(), err
}

var (
	busyBoxBanner = memo.Regexp(`BusyBox v(\d+\.\d+\.\d+)`)
	// Coreutils hold their version as a string of its own.
	versionString = memo.Regexp(`\x00([89]\.\d\d?|1\d\.\d\d?)\x00`)
	upstream      = memo.Regexp(`^(?:\d+:)?(\d+\.\d+)`)
)

func (s *sniffer) sniffBinary(name string, size int64, content io.Reader) (image.Program, *clues, error) {
	data, err := s.readUpTo(binarySize, content)
	if err != nil {
		return image.Program{}, nil, err
	}
	program := readELF(data, content)
	has := func(text string) bool { return bytes.Contains(data, []byte(text)) }
	switch {
	case size <= binarySize && has(" multi-call binary.") && busyBoxBanner().Match(data):
		program.BusyBox = program.ELF
		return program, &clues{BusyBox: string(busyBoxBanner().FindSubmatch(data)[1])}, nil
	case name == "dash":
		return program, &clues{Shell: name, Pipefail: has("pipefail")}, nil
	case name == "bash", name == "sh" && has("GNU bash"):
		return program, &clues{Shell: "bash"}, nil
	case name == "cp", name == "ls", name == "coreutils":
		learnt := &clues{GNU: has("bug-coreutils@gnu.org") || has("GNU coreutils"), Uutils: has("uutils")}
		if versions := versionString().FindAllSubmatch(data, 2); len(versions) == 1 {
			learnt.Coreutils = string(versions[0][1])
		}
		return program, learnt, nil
	}
	return program, nil, nil
}

// packageDatabase is a list of installed packages, each a few lines that give its name before its version.
type packageDatabase struct{ path, nameKey, versionKey string }

var packageDatabases = []packageDatabase{
	{"/var/lib/dpkg/status", "Package: ", "Version: "},
	{"/lib/apk/db/installed", "P:", "V:"},
}

// coreutils returns the upstream version of that package, or "". An error
// of the stream is left to the archive's next read, which repeats it.
func (db packageDatabase) coreutils(content io.Reader) string {
	current := ""
	for lines := bufio.NewScanner(content); lines.Scan(); {
		if name, ok := strings.CutPrefix(lines.Text(), db.nameKey); ok {
			current = name
		} else if version, ok := strings.CutPrefix(lines.Text(), db.versionKey); ok && current == "coreutils" {
			if match := upstream().FindStringSubmatch(version); match != nil {
				return match[1]
			}
		}
	}
	return ""
}
