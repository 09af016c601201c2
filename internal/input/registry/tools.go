package registry

import (
	"cmp"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
)

// releaseCoreutils gives the GNU coreutils of a release, by ID and VERSION_ID,
// for images that tell nothing better. From packages.debian.org and packages.ubuntu.com.
var releaseCoreutils = map[string]string{
	"debian 10":    "8.30",
	"debian 11":    "8.32",
	"debian 12":    "9.1",
	"debian 13":    "9.7",
	"ubuntu 18.04": "8.28",
	"ubuntu 20.04": "8.30",
	"ubuntu 22.04": "8.32",
	"ubuntu 24.04": "9.4",
}

// tools tells which shell and utilities a script would get.
func (fs *rootFS) tools(searchPath []string) image.Tools {
	which := func(name string) opened {
		for _, dir := range searchPath {
			if file, ok := fs.open(dir + "/" + name); ok {
				return file
			}
		}
		return opened{}
	}
	sh, _ := fs.open("/bin/sh")
	tools := image.Tools{
		Shell:    sh.Shell,
		Pipefail: sh.Pipefail || which("dash").Pipefail,
		BusyBox:  cmp.Or(sh.BusyBox, which("busybox").BusyBox),
	}
	if sh.program.BusyBox {
		tools.Shell = "ash"
	}
	// Some releases mix GNU's cp with another ls, so both must be GNU's.
	cp, ls := which("cp"), which("ls")
	packaged, released := fs.packagedCoreutils(), releaseCoreutils[fs.release()]
	isGNU := func(f opened) bool {
		return f.program.ELF && !f.program.BusyBox && !f.Uutils && (f.GNU || released != "")
	}
	if isGNU(cp) && isGNU(ls) {
		tools.GNU, tools.Coreutils = true, cmp.Or(packaged, cp.Coreutils, released)
	}
	return tools
}

func (fs *rootFS) packagedCoreutils() string {
	for _, db := range packageDatabases {
		if file, _ := fs.open(db.path); file.Coreutils != "" {
			return file.Coreutils
		}
	}
	return ""
}

// release returns ID and VERSION_ID of os-release, with a space between them.
func (fs *rootFS) release() string {
	file, _ := fs.open("/etc/os-release")
	values := map[string]string{}
	for line := range strings.Lines(file.Text) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		values[key] = strings.Trim(value, `"'`)
	}
	return values["ID"] + " " + values["VERSION_ID"]
}
