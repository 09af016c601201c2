package registry

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"math"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/linux"
)

// machine is what an ELF header says of the machine that it is for.
type machine struct {
	kind  elf.Machine
	class elf.Class
	data  elf.Data
}

var goArch = map[machine]string{
	{elf.EM_X86_64, elf.ELFCLASS64, elf.ELFDATA2LSB}:    "amd64",
	{elf.EM_386, elf.ELFCLASS32, elf.ELFDATA2LSB}:       "386",
	{elf.EM_AARCH64, elf.ELFCLASS64, elf.ELFDATA2LSB}:   "arm64",
	{elf.EM_ARM, elf.ELFCLASS32, elf.ELFDATA2LSB}:       "arm",
	{elf.EM_PPC64, elf.ELFCLASS64, elf.ELFDATA2LSB}:     "ppc64le",
	{elf.EM_PPC64, elf.ELFCLASS64, elf.ELFDATA2MSB}:     "ppc64",
	{elf.EM_S390, elf.ELFCLASS64, elf.ELFDATA2MSB}:      "s390x",
	{elf.EM_RISCV, elf.ELFCLASS64, elf.ELFDATA2LSB}:     "riscv64",
	{elf.EM_LOONGARCH, elf.ELFCLASS64, elf.ELFDATA2LSB}: "loong64",
	{elf.EM_MIPS, elf.ELFCLASS64, elf.ELFDATA2LSB}:      "mips64le",
}

// readELF finds a program's architecture and loader from its first bytes and
// the stream of the others. debug/elf would seek to the file's end.
func readELF(head []byte, rest io.Reader) image.Program {
	var header elf.Header32 // up to the machine, both classes are alike
	if len(head) < binary.Size(header) {
		return image.Program{}
	}
	class, data := elf.Class(head[elf.EI_CLASS]), elf.Data(head[elf.EI_DATA])
	var order binary.ByteOrder = binary.LittleEndian
	if data == elf.ELFDATA2MSB {
		order = binary.BigEndian
	}
	file := elfFile{head, class, order}
	file.decode(0, &header)
	arch, known := goArch[machine{elf.Machine(header.Machine), class, data}]
	if !known {
		return image.Program{}
	}
	program := image.Program{ELF: true, Arch: arch}
	switch interp, ok := file.interpSegment(); {
	case !ok:
		program.LoaderUnknown = true
	case interp != nil:
		program.Loader = readString(io.MultiReader(bytes.NewReader(head), rest), interp.Off, interp.Filesz)
		program.LoaderUnknown = program.Loader == ""
	}
	return program
}

type elfFile struct {
	head  []byte
	class elf.Class
	order binary.ByteOrder
}

func (f elfFile) decode(offset uint64, into any) bool {
	if offset > uint64(len(f.head)) {
		return false
	}
	_, err := binary.Decode(f.head[offset:], f.order, into)
	return err == nil
}

// interpSegment returns the segment that names the loader, or nil for a static
// program. It reports false when the program headers are out of reach.
func (f elfFile) interpSegment() (*elf.Prog64, bool) {
	offset, size, count := f.segmentTable()
	for i := range uint64(count) {
		segment, ok := f.segment(offset + i*uint64(size))
		if !ok {
			return nil, false
		}
		if elf.ProgType(segment.Type) == elf.PT_INTERP {
			return &segment, true
		}
	}
	return nil, count > 0
}

// segmentTable locates the program headers. A header that is cut short has none.
func (f elfFile) segmentTable() (offset uint64, size, count uint16) {
	if f.class == elf.ELFCLASS32 {
		var h elf.Header32
		f.decode(0, &h)
		return uint64(h.Phoff), h.Phentsize, h.Phnum
	}
	var h elf.Header64
	f.decode(0, &h)
	return h.Phoff, h.Phentsize, h.Phnum
}

func (f elfFile) segment(offset uint64) (elf.Prog64, bool) {
	if f.class == elf.ELFCLASS32 {
		var p elf.Prog32
		ok := f.decode(offset, &p)
		return elf.Prog64{Type: p.Type, Off: uint64(p.Off), Filesz: uint64(p.Filesz)}, ok
	}
	var p elf.Prog64
	ok := f.decode(offset, &p)
	return p, ok
}

// readString returns the C string at offset, or "" when it is not there.
func readString(r io.Reader, offset, size uint64) string {
	if offset > math.MaxInt64 || size > linux.PathMax {
		return ""
	}
	text := make([]byte, size)
	if _, err := io.CopyN(io.Discard, r, int64(offset)); err != nil {
		return ""
	}
	if _, err := io.ReadFull(r, text); err != nil {
		return ""
	}
	text, _, _ = bytes.Cut(text, []byte{0})
	return string(text)
}
