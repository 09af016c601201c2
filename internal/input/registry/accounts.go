package registry

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/podmend/podmend/internal/facts/image"
)

// accountFiles are /etc/passwd and /etc/group, which most images take from their base.
type accountFiles struct{ passwd, group accountFile }

type accountFile struct {
	text  string
	known bool // an absent file is known to be empty
}

func (fs *rootFS) accountFiles() accountFiles {
	read := func(path string) accountFile {
		file, exists := fs.open(path)
		return accountFile{file.Text, !exists || file.HasText}
	}
	return accountFiles{read("/etc/passwd"), read("/etc/group")}
}

// parse reads them as a runtime does to resolve a user.
func (f accountFiles) parse() image.Accounts {
	users, allUsers := f.passwd.table()
	groups, allGroups := f.group.table()
	accounts := image.Accounts{Complete: allUsers && allGroups}
	memberships := map[string][]int64{}
	for _, row := range groups {
		if accounts.Groups == nil {
			accounts.Groups = map[string]int64{}
		}
		if _, seen := accounts.Groups[row.name]; !seen {
			accounts.Groups[row.name] = row.id
		}
		for member := range strings.SplitSeq(row.field(0), ",") {
			memberships[member] = append(memberships[member], row.id)
		}
	}
	for _, row := range users {
		gid, _ := strconv.ParseInt(row.field(0), 10, 64) // runtimes take 0 for anything else
		accounts.Users = append(accounts.Users, image.User{
			Name: row.name, UID: row.id, GID: gid, Groups: slices.Compact(memberships[row.name]), Home: row.field(2),
		})
	}
	return accounts
}

// row is a line of an account file: name:password:id, then more. The password is not kept.
type row struct {
	name string
	id   int64
	more []string
}

func (r row) field(i int) string {
	if i < len(r.more) {
		return r.more[i]
	}
	return ""
}

// table returns the rows of the file, and whether they are all that it has.
func (f accountFile) table() (rows []row, complete bool) {
	complete = f.known
	for line := range strings.Lines(f.text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if r, ok := parseRow(line); ok {
			rows = append(rows, r)
		} else {
			complete = false
		}
	}
	return rows, complete
}

func parseRow(line string) (row, bool) {
	fields := strings.Split(line, ":")
	if len(fields) < 3 || fields[0] == "" || !utf8.ValidString(line) {
		return row{}, false
	}
	id, err := strconv.ParseInt(fields[2], 10, 64)
	return row{fields[0], id, fields[3:]}, err == nil
}
