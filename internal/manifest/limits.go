package manifest

import "fmt"

// MaxInput is the size in bytes of the largest input that is read.
const MaxInput = 256 << 20

const (
	// maxDepth bounds the nesting of maps and lists, with aliases expanded.
	maxDepth = 500

	// Aliases may add this much to an input, and expansionFactor times its own size.
	freeExpansion   = 4 << 20
	expansionFactor = 10
	// nodeSize is what a value counts for, on top of its text.
	nodeSize = 16
)

var (
	tooLarge     = fmt.Sprintf("the input is larger than %d MiB", MaxInput>>20)
	tooDeep      = fmt.Sprintf("maps and lists are nested more than %d deep", maxDepth)
	tooExpansive = fmt.Sprintf("YAML aliases expand to more than %d MiB plus %d times the input", freeExpansion>>20, expansionFactor)
)

const circular = "a YAML alias refers to a value that contains it"

// treeSize is the size of a tree as it is written, and what expanding its aliases would add.
type treeSize struct{ own, added int64 }

func (b treeSize) plus(other treeSize) treeSize {
	return treeSize{b.own + other.own, b.added + other.added}
}

func (b treeSize) isExcessive() bool { return b.added > freeExpansion+expansionFactor*b.own }
