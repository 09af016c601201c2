// Package generate composes pods from ingredients, as people write them: mostly
// in a usual way, now and then in an odd one. It knows nothing of podmend's
// rules, nor whether a pod works. An odd choice may be harmless, and usual ones
// may clash.
//
// Whatever a pod gives its main container, that container's command uses, and
// it exits with 0 only if it could.
package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/podmend/podmend/e2e/kubelet/internal/standin"
)

// Case is one pod with the objects around it.
type Case struct {
	Name string
	// Manifest is a YAML stream whose last object holds the pod.
	Manifest string
	// Elsewhere is a YAML stream of objects that the cluster has, and podmend is not shown.
	Elsewhere string
	// Snapshot, if set, is a ClusterSnapshot of those, which podmend is given.
	Snapshot string
	// PullSecret, if set, is the secret that the team has told podmend to use
	// for [standin.PrivateRegistry].
	PullSecret string
	// Scripted says that the image has an entrypoint script which prepares for its application.
	Scripted bool
}

// Generator makes the images and the pods of one seed.
type Generator struct {
	// ScriptedShare is the percentage of cases that are [Case.Scripted].
	ScriptedShare int

	seed                  uint64
	scripted              []scripted
	public, private       []image
	crossBuilt, listening []image
}

// New draws the images of a seed.
func New(seed uint64) *Generator {
	d := dice{Rand: rand.New(rand.NewPCG(seed, 0))}
	return &Generator{
		ScriptedShare: UsualScriptedShare, seed: seed,
		public: drawImages(d, standin.PublicRegistry, 6), private: drawImages(d, standin.PrivateRegistry, 1), scripted: drawScripted(d, 30),
		crossBuilt: drawCrossBuilt(d), listening: drawListening(d),
	}
}

// UsualScriptedShare is that of a new [Generator].
const UsualScriptedShare = 20

// Images returns every image that a case may name.
func (g *Generator) Images() []standin.Image {
	var images []standin.Image
	for _, image := range slices.Concat(g.public, g.private, g.crossBuilt, g.listening) {
		images = append(images, image.Image)
	}
	for _, image := range g.scripted {
		images = append(images, image.Image)
	}
	return images
}

// Case returns the case of that number, from 1. It depends on no other.
func (g *Generator) Case(number uint64) (Case, error) {
	if g.isInCluster(number) {
		return g.clusterCase(number)
	}
	d := dice{Rand: rand.New(rand.NewPCG(g.seed, number))}
	d.oddness = pick(d, 2, 5, 12)
	p := &draft{dice: d, images: g.public, number: number}

	// The share has dice of its own, so that it changes none of the other cases.
	isScripted := dice{Rand: rand.New(rand.NewPCG(^g.seed, number))}.chance(g.ScriptedShare)
	switch {
	case isScripted:
		p.composeScripted(pick(d, g.scripted...))
	case p.chance(quirkShare):
		p.addQuirk()
	default:
		p.compose(g)
	}
	manifest, err := p.render()
	if err != nil {
		return Case{}, err
	}
	elsewhere, err := encode(p.elsewhere)
	name := fmt.Sprintf("seed%d-pod%03d", g.seed, number)
	return Case{Name: name, Manifest: manifest, Elsewhere: elsewhere, PullSecret: p.configuredSecret, Scripted: isScripted}, err
}

// quirkShare is the percentage of pods that work in an odd way on purpose.
const quirkShare = 15

// compose makes a pod of one or two features.
func (p *draft) compose(g *Generator) {
	features := p.drawFeatures()
	candidates := g.public
	if p.chance(12) {
		candidates = g.private
	}
	// A container without a shell can do one thing only.
	needsShell := len(features) > 1 || features[0].needsShell
	p.setMain(pickWhere(p.dice, candidates, func(i image) bool { return i.hasShell() || !needsShell }))
	for _, feature := range features {
		feature.add(p)
	}
	p.addPullSecrets()
	p.addCommand()
	p.addSecurity()
}

// feature is something that a pod gives its main container.
type feature struct {
	add        func(*draft)
	weight     int
	needsShell bool
	alone      bool
}

var features = []feature{
	{add: (*draft).addCopiedTool, weight: 8},
	{add: (*draft).addDownloadedTool, weight: 4},
	{add: (*draft).addFiles, weight: 5},
	{add: (*draft).addToken, weight: 1},
	{add: (*draft).addEnv, weight: 2},
	{add: (*draft).addWorkspace, weight: 2, needsShell: true},
	{add: (*draft).addHostFile, weight: 2},
	{add: (*draft).addHostEndpoint, weight: 1, needsShell: true},
	{add: (*draft).addPorts, weight: 2},
	{add: (*draft).addPortPair, weight: 1},
	{add: (*draft).addHelper, weight: 1},
	{add: (*draft).addSeededFolder, weight: 3},
	{add: (*draft).addProbe, weight: 2, alone: true},
}

// drawFeatures returns one feature, or two that differ.
func (d dice) drawFeatures() []feature {
	var bag []int
	for i, f := range features {
		bag = append(bag, slices.Repeat([]int{i}, f.weight)...)
	}
	first, second := pick(d, bag...), pick(d, bag...)
	if first == second || features[first].alone || features[second].alone || d.chance(65) {
		return []feature{features[first]}
	}
	return []feature{features[first], features[second]}
}
