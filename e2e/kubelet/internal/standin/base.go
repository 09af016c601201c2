package standin

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// Base is the bottom layer of an [Image].
type Base int

// The bases. Each knows the users root, app (1000), nonroot (65532) and nobody.
const (
	// BusyBox has its applets as hard links in /bin, and no C library.
	BusyBox Base = iota
	// Alpine has them as symbolic links, and a wget that hands TLS to OpenSSL.
	Alpine
	// Debian has dash, bash, GNU coreutils and glibc, under a merged /usr.
	Debian
	// DebianNet is [Debian] with curl and GNU wget.
	DebianNet
	// DebianAdmin is [DebianNet] with what entrypoints use to set up and change users.
	DebianAdmin
	// Distroless has glibc and no program.
	Distroless
	// Scratch has neither.
	Scratch
)

// CABundle is where every base but [BusyBox] keeps its trusted certificates.
const CABundle = "/etc/ssl/certs/ca-certificates.crt"

const (
	passwd = `root:x:0:0:root:/root:/bin/sh
app:x:1000:1000::/home/app:/bin/sh
nonroot:x:65532:65532::/home/nonroot:/sbin/nologin
nobody:x:65534:65534::/nonexistent:/sbin/nologin
`
	group = "root:x:0:\napp:x:1000:\nnonroot:x:65532:\nnobody:x:65534:\n"

	debianPrograms = `dash bash [ basename cat chmod chown cp cut date dirname echo env false find grep gunzip gzip head id
		install ln ls mkdir mktemp mv printf pwd readlink rm sed sleep tar tee test touch tr true uname`
	adminPrograms = `/usr/bin/envsubst /usr/bin/setpriv /usr/bin/stat /usr/sbin/chroot /usr/sbin/gosu /usr/sbin/useradd`
	alpineBin     = `ash cat chmod chown cp date echo false grep gunzip gzip ln ls mkdir mktemp mv pwd rm sed sh sleep tar touch true uname`
)

// parts are what images and downloads are made of.
type parts struct {
	programs map[Kind]string
	bases    map[Base]v1.Layer
}

// loadParts reads this machine's programs. static is the path of the stand-in program.
func loadParts(static, certificate string) (*parts, error) {
	var m machine
	p := &parts{
		programs: map[Kind]string{Static: m.read(static), Dynamic: m.read("/usr/bin/basename")},
		bases:    map[Base]v1.Layer{},
	}
	common := []File{
		Text("/etc/passwd", passwd), Text("/etc/group", group),
		{Path: "/tmp", Kind: Directory, Mode: 0o1777}, {Path: "/root", Kind: Directory, Mode: 0o700},
		Dir("/home/app", 1000), Dir("/home/nonroot", 65532),
	}
	trusting := slices.Concat(common, []File{Text(CABundle, certificate)})
	debian := slices.Concat(trusting, m.debian())
	debianNet := slices.Concat(debian, m.programs("/usr", "curl", "wget"), []File{Text("/etc/wgetrc", "ca_certificate = "+CABundle+"\n")})
	files := map[Base][]File{
		BusyBox:     slices.Concat(common, m.busyBox()),
		Alpine:      slices.Concat(trusting, m.alpine()),
		Debian:      debian,
		DebianNet:   debianNet,
		DebianAdmin: slices.Concat(debianNet, m.admin()),
		Distroless:  slices.Concat(trusting, m.libraries("", "basename")),
		Scratch:     trusting,
	}
	if m.err != nil {
		return nil, m.err
	}
	p.programs[Foreign] = foreign(p.programs[Static])
	for base := range files {
		layer, err := p.layer(files[base])
		if err != nil {
			return nil, err
		}
		p.bases[base] = layer
	}
	return p, nil
}

// foreign swaps amd64 and arm64 in an ELF header, which is all that the kernel looks at.
func foreign(program string) string {
	const machineOffset = 18
	content := []byte(program)
	other := elf.EM_AARCH64
	if elf.Machine(binary.LittleEndian.Uint16(content[machineOffset:])) == other {
		other = elf.EM_X86_64
	}
	binary.LittleEndian.PutUint16(content[machineOffset:], uint16(other))
	return string(content)
}

// machine reads files of this machine, and collects what goes wrong.
type machine struct{ err error }

func (m *machine) busyBox() []File {
	files := []File{m.copy("/usr/bin/busybox", "/bin/busybox"), Link("/usr/bin/env", "../../bin/env")}
	for _, applet := range m.applets() {
		files = append(files, File{Path: "/bin/" + applet, Kind: HardLink, Mode: 0o755, Text: "bin/busybox"})
	}
	return files
}

func (m *machine) alpine() []File {
	files := []File{
		m.copy("/usr/bin/busybox", "/bin/busybox"), Dir("/usr/local/bin", 0), Dir("/opt", 0),
		Text("/etc/alpine-release", "3.17.0\n"), Text("/etc/os-release", "ID=alpine\nVERSION_ID=3.17.0\n"),
		Link("/usr/lib/ssl/cert.pem", CABundle), Dir("/run", 0), Link("/var/run", "../run"),
	}
	for _, applet := range m.applets() {
		dir := "/usr/bin/"
		if slices.Contains(strings.Fields(alpineBin), applet) {
			dir = "/bin/"
		}
		files = append(files, Link(dir+applet, "/bin/busybox"))
	}
	return append(files, m.programs("", "openssl")...)
}

func (m *machine) debian() []File {
	files := []File{
		Link("/bin", "usr/bin"), Link("/sbin", "usr/sbin"), Link("/lib", "usr/lib"), Link("/lib64", "usr/lib64"),
		Dir("/usr/sbin", 0), Dir("/usr/local/bin", 0), Dir("/opt", 0), Link("/usr/bin/sh", "dash"),
		Dir("/run", 0), Link("/var/run", "/run"),
		Text("/etc/os-release", "ID=debian\n"), m.copy("/usr/bin/which.debianutils", "/usr/bin/which"),
		Text("/var/lib/dpkg/status", m.packages("bash", "coreutils", "dash")),
	}
	return append(files, m.programs("/usr", strings.Fields(debianPrograms)...)...)
}

func (m *machine) admin() []File {
	places := map[string]string{}
	for program := range strings.FieldsSeq(adminPrograms) {
		places[program] = ""
	}
	files, err := Unpacked("", places)
	m.err = errors.Join(m.err, err)
	return files
}

// packages returns dpkg's records, where a real image tells its versions.
func (m *machine) packages(names ...string) string {
	var records strings.Builder
	for record := range strings.SplitSeq(m.read(PackageList), "\n\n") {
		first, _, _ := strings.Cut(record, "\n")
		if slices.Contains(names, strings.TrimPrefix(first, "Package: ")) {
			records.WriteString(record + "\n\n")
		}
	}
	return records.String()
}

// PackageList is dpkg's database, which has to be readable.
const PackageList = "/var/lib/dpkg/status"

func (m *machine) applets() []string { return strings.Fields(m.output("busybox", "--list")) }

// programs returns programs of /usr/bin, with their libraries below libPrefix.
func (m *machine) programs(libPrefix string, names ...string) []File {
	var files []File
	for _, name := range names {
		file := m.copy("/usr/bin/"+name, "/usr/bin/"+name)
		files = append(files, file)
		if strings.HasPrefix(file.Text, elf.ELFMAG) {
			files = append(files, m.libraries(libPrefix, name)...)
		}
	}
	return files
}

var libraryPath = regexp.MustCompile(`/lib\S+`)

func (m *machine) libraries(prefix, program string) []File {
	var files []File
	for _, library := range libraryPath.FindAllString(m.output("ldd", "/usr/bin/"+program), -1) {
		files = append(files, m.copy(library, path.Join(prefix, library)))
	}
	return files
}

func (m *machine) copy(from, to string) File { return Script(to, m.read(from)) }

func (m *machine) read(name string) string {
	content, err := os.ReadFile(name)
	m.err = errors.Join(m.err, err)
	return string(content)
}

func (m *machine) output(program string, args ...string) string {
	output, err := exec.Command(program, args...).Output()
	if err != nil {
		m.err = errors.Join(m.err, fmt.Errorf("%s: %w", program, err))
	}
	return string(output)
}
