package manifest

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/podmend/podmend/internal/lib/memo"
)

// scalarType is what Kubernetes, which reads YAML 1.1, takes a scalar for.
type scalarType uint8

const (
	stringType scalarType = iota
	nullType
	boolType
	intType
	floatType
	mergeType
)

func newScalar(typ scalarType, text string) *node {
	return &node{typ: typ, text: text, start: nowhere}
}

func parseBool(text string) (value, ok bool) {
	switch text {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}

func parseInt(text string) (int64, bool) {
	n, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 0, 64)
	return n, err == nil
}

// canonical spells a scalar that is not a string as JSON would.
func (n *node) canonical() string {
	switch n.typ {
	case nullType:
		return "null"
	case boolType:
		value, _ := parseBool(n.text)
		return strconv.FormatBool(value)
	case intType:
		if value, ok := parseInt(n.text); ok {
			return strconv.FormatInt(value, 10)
		}
	default:
	}
	return n.text
}

func equalScalars(a, b *node) bool {
	return a.typ == b.typ && (a.text == b.text || a.canonical() == b.canonical())
}

// numeric matches every number and date of YAML 1.1 and 1.2, and a little more.
var numeric = memo.Regexp(`^(?:[-+]?_*(?:0_*[xX][0-9a-fA-F_]+|0_*[oObB][-+0-9_]+|` +
	`(?:[0-9][0-9_]*(?::[0-5]?[0-9])*(?:\.[0-9_]*)?|\.[0-9_]+)(?:[eE]_*[-+]?[0-9_]+)?)|` +
	`[-+]?\.(?i:inf|nan)|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt \t].*)?)$`)

// looksTyped reports whether some YAML reader would not take the bare text for a string.
func looksTyped(text string) bool {
	switch text {
	case "", "~", "null", "Null", "NULL", "<<", "=":
		return true
	}
	if _, ok := parseBool(text); ok {
		return true
	}
	if strings.IndexByte("+-.0123456789", text[0]) < 0 {
		return false
	}
	// Most runs meet only whole numbers, and so never compile the pattern.
	return strings.Trim(text, "0123456789") == "" || numeric().MatchString(text)
}

// canBePlain reports whether a string may be written on one line without quotes.
func canBePlain(text string, inFlow bool) bool {
	if looksTyped(text) || !printable(text, "") || strings.Trim(text, " ") != text {
		return false
	}
	if strings.IndexByte("?:,[]{}#&*!|>'\"%@`", text[0]) >= 0 || inFlow && strings.ContainsAny(text, ",[]{}:?") {
		return false
	}
	padded := text + " "
	return !strings.HasPrefix(padded, "- ") && !isMarker(padded, "---") && !isMarker(padded, "...") &&
		!strings.Contains(padded, ": ") && !strings.Contains(text, " #")
}

// printable reports whether text needs no escapes, but for the characters in allowed.
func printable(text, allowed string) bool {
	for _, r := range text {
		if needsEscape(r) && !strings.ContainsRune(allowed, r) {
			return false
		}
	}
	return true
}

// needsEscape reports whether YAML forbids r in text, or reads it as a line break.
func needsEscape(r rune) bool {
	return r < ' ' || 0x7f <= r && r < 0xa0 || r == '\u2028' || r == '\u2029' || r == '\ufeff' || r == 0xfffe || r == 0xffff
}

// validText replaces the bytes that YAML cannot hold.
func validText(text string) string {
	return strings.ToValidUTF8(text, string(utf8.RuneError))
}
