package registry

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
)

// A listing is cached as its fields in order: each number as a varint, each text and list after its length.
// JSON would change names that are not UTF-8, and gob takes longer to get ready than a small layer takes to read.

// listingFormat is in the key of a cached listing. Count it up when a scan records anything else than before.
const listingFormat = "listing 2 "

func (l *listing) marshal() []byte {
	var w writer
	l.code(&w)
	return w.data
}

// unmarshalListing reports false for data that marshal cannot have made of a scan. The texts of the listing share one copy of data.
func unmarshalListing(data []byte) (*listing, bool) {
	l, r := new(listing), reader{data: data, texts: string(data)}
	l.code(&r)
	isOdd := func(c change) bool { return c.File < 0 || c.File >= len(l.Files) || !strings.HasPrefix(c.Path, "/") }
	return l, !r.failed && r.at == len(data) && !slices.ContainsFunc(l.Changes, isOdd)
}

// coder lets one function both write and read the fields. A writer returns what it is given, and a reader what it finds.
type coder interface {
	number(uint64) uint64
	text(string) string
	// length is number for the items of a list.
	length(int) int
}

func (l *listing) code(c coder) {
	codeList(c, &l.Changes, (*change).code)
	codeList(c, &l.Files, codeFile)
	codeNumbers(c, &l.Size.Entries, &l.Size.Text)
	codeFlags(c, &l.TooLarge)
}

func (ch *change) code(c coder) {
	codeTexts(c, &ch.Path, &ch.HardLink, &ch.Script)
	codeNumbers(c, &ch.File)
	hasClues := ch.Clues != nil
	if codeFlags(c, &hasClues); !hasClues {
		return
	}
	if ch.Clues == nil {
		ch.Clues = new(clues)
	}
	// Clues outlive the listing, and must not keep all of its texts alive.
	for _, text := range []*string{&ch.Clues.Text, &ch.Clues.Shell, &ch.Clues.BusyBox, &ch.Clues.Coreutils} {
		*text = strings.Clone(c.text(*text))
	}
	codeFlags(c, &ch.Clues.HasText, &ch.Clues.Pipefail, &ch.Clues.GNU, &ch.Clues.Uutils)
}

func codeFile(f *image.File, c coder) {
	p := &f.Program
	codeNumbers(c, &f.Type)
	codeNumbers(c, &f.Mode)
	codeNumbers(c, &f.UID, &f.GID)
	codeNumbers(c, &p.Capabilities.Permitted)
	codeTexts(c, &f.Target, &p.Arch, &p.Loader, &p.Interpreter)
	codeFlags(c, &p.ELF, &p.LoaderUnknown, &p.BusyBox, &p.Capabilities.Effective)
}

func codeList[T any](c coder, list *[]T, code func(*T, coder)) {
	if n := c.length(len(*list)); n != len(*list) {
		*list = make([]T, n)
	}
	for i := range *list {
		code(&(*list)[i], c)
	}
}

func codeNumbers[T ~int | ~int64 | ~uint8 | ~uint32 | ~uint64](c coder, numbers ...*T) {
	for _, n := range numbers {
		*n = T(c.number(uint64(*n)))
	}
}

func codeTexts(c coder, texts ...*string) {
	for _, text := range texts {
		*text = c.text(*text)
	}
}

func codeFlags(c coder, flags ...*bool) {
	for _, flag := range flags {
		var n uint64
		if *flag {
			n = 1
		}
		*flag = c.number(n) != 0
	}
}

type writer struct{ data []byte }

func (w *writer) number(n uint64) uint64 {
	w.data = binary.AppendUvarint(w.data, n)
	return n
}

func (w *writer) length(n int) int { return int(w.number(uint64(n))) }

func (w *writer) text(text string) string {
	w.length(len(text))
	w.data = append(w.data, text...)
	return text
}

// reader returns zeros where the data is faulty.
type reader struct {
	data   []byte
	texts  string // the same
	at     int
	failed bool
}

func (r *reader) number(uint64) uint64 {
	n, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 {
		r.failed = true
		return 0
	}
	r.at += size
	return n
}

// length allows each entry two descriptions, as markBusyBox may give it.
func (r *reader) length(int) int { return r.numberUpTo(2 * maxEntries) }

func (r *reader) text(string) string {
	n := r.numberUpTo(len(r.data))
	r.at += n
	return r.texts[r.at-n : r.at]
}

// numberUpTo also refuses more than there are bytes left, so that no damage costs much memory.
func (r *reader) numberUpTo(limit int) int {
	n := r.number(0)
	if n > uint64(min(limit, len(r.data)-r.at)) {
		r.failed = true
		return 0
	}
	return int(n)
}
