package build

import (
	"bytes"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/internal/facts/cluster"
)

const ownGroup = "podmend.dev/"

// ownDocuments are podmend's own objects in a kustomization, which kustomize would run or drop.
type ownDocuments struct {
	config *yaml.RNode
	// facts are the locks and snapshots.
	facts []*yaml.RNode
}

// takeConfig returns data less its PodMend, if it holds one.
// The first is kept: kustomize reads an overlay before its bases.
func (d *ownDocuments) takeConfig(data []byte) (others []byte, ok bool) {
	configs, rest := splitKind(data, "PodMend")
	text, err := kio.StringAll(rest)
	if len(configs) == 0 || err != nil {
		return nil, false
	}
	if d.config == nil {
		d.config = configs[0]
	}
	return []byte(text), true
}

func (d *ownDocuments) keepFacts(data []byte) {
	for _, kind := range []string{"ImageLock", cluster.SnapshotKind} {
		facts, _ := splitKind(data, kind)
		d.facts = append(d.facts, facts...)
	}
}

// appendTo adds the documents to a YAML stream.
func (d *ownDocuments) appendTo(stream []byte) ([]byte, error) {
	documents := d.facts
	if d.config != nil {
		documents = append(documents, d.config)
	}
	for _, document := range documents {
		text, err := document.String()
		if err != nil {
			return nil, err
		}
		stream = append(stream, "---\n"+text...)
	}
	return stream, nil
}

// splitKind parts the documents of one of podmend's kinds from the rest. Text that is not YAML holds neither.
func splitKind(data []byte, kind string) (own, rest []*yaml.RNode) {
	if !bytes.Contains(data, []byte(ownGroup)) || !bytes.Contains(data, []byte(kind)) {
		return nil, nil
	}
	documents, _ := (&kio.ByteReader{Reader: bytes.NewReader(data), OmitReaderAnnotations: true}).Read()
	for _, document := range documents {
		isOwn := document.YNode().Kind == yaml.MappingNode &&
			document.GetKind() == kind && strings.HasPrefix(document.GetApiVersion(), ownGroup)
		if isOwn {
			own = append(own, document)
		} else {
			rest = append(rest, document)
		}
	}
	return own, rest
}
