package object

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/apiserver"
)

// stray is a key that is not where it belongs.
type stray struct {
	manifest.Value
	// homes are the places that it may have been meant for, all equally likely.
	homes []manifest.Value
}

func (s stray) isMisspelt() bool { return len(s.homes) == 1 && s.homes[0].Parent() == s.Parent() }

// findHome tells what an unknown key was meant to be. The likelier slips come first.
func (o *object) findHome(v manifest.Value) stray {
	holder := v.Parent()
	shape := o.kind.ShapeAt(holder)
	respelt, fits := respell(v, shape)
	if fits && !respelt[0].Exists() {
		return stray{v, respelt}
	}
	elsewhere := o.nearestHomes(v, holder)
	free := slices.DeleteFunc(slices.Clone(elsewhere), manifest.Value.Exists)
	for _, homes := range [][]manifest.Value{free, respelt, mapsFor(v, shape), elsewhere} {
		if len(homes) > 0 {
			return stray{v, homes}
		}
	}
	return stray{Value: v}
}

// swallowedByMap recognises a field that is indented too far, so that it reads as an entry of the labels or the like above it.
func (o *object) swallowedByMap(v manifest.Value) (stray, bool) {
	if v.IsScalar() || o.kind.ShapeAt(v.Parent()).Form != apiserver.Map {
		return stray{}, false
	}
	holder := v.Parent().Parent()
	f := o.kind.ShapeAt(holder).Field(v.Key())
	return stray{v, []manifest.Value{holder.Get(v.Key())}}, f != nil && f.Shape.Fits(v)
}

// respell returns the field of its own object that a key resembles, if any, and whether the value fits there.
func respell(v manifest.Value, shape *apiserver.Shape) (home []manifest.Value, fits bool) {
	var all, wanted []string
	for f := range shape.Fields() {
		all = append(all, f.Name)
		// A required field that is missing may go by a longer or shorter name: port for containerPort, name for secretName.
		if f.Required && !v.Parent().Has(f.Name) && sharesWord(v.Key(), f.Name) {
			wanted = append(wanted, f.Name)
		}
	}
	meant, found := suggest.Nearest(v.Key(), all)
	if !found && len(wanted) != 1 {
		return nil, false
	} else if !found {
		meant = wanted[0]
	}
	return []manifest.Value{v.Parent().Get(meant)}, shape.Field(meant).Shape.Fits(v)
}

func sharesWord(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	return min(len(a), len(b)) > 2 && (strings.Contains(a, b) || strings.Contains(b, a))
}

// mapsFor returns the maps of an object, such as its labels, that a key may be an entry of:
// those left empty, or any where the object has nothing else.
func mapsFor(v manifest.Value, shape *apiserver.Shape) []manifest.Value {
	var empty, all []manifest.Value
	bare := true
	for f := range shape.Fields() {
		sibling := v.Parent().Get(f.Name)
		bare = bare && !sibling.Exists()
		if f.Shape.Form == apiserver.Map && f.Shape.Elem.Fits(v) {
			if all = append(all, sibling.Get(v.Key())); sibling.IsNull() {
				empty = append(empty, sibling.Get(v.Key()))
			}
		}
	}
	if bare && len(empty) == 0 {
		return all
	}
	return empty
}

// The distance between two places adds up these, for each level between them.
const (
	intoEmpty   = 1 // a key with nothing below it, which is what a lost indent leaves
	intoPresent = 2
	intoAbsent  = 3
	outOf       = 2
	// farthest reaches from the securityContext of a pod to one that its container lacks.
	farthest = outOf + intoPresent + intoAbsent
	// mostItems bounds the search in a list, in which a key would have too many homes anyway.
	mostItems = 8
)

// search looks for the nearest objects that have a field for a stray key.
type search struct {
	stray    manifest.Value
	distance int
	homes    []manifest.Value
}

func (o *object) nearestHomes(v, holder manifest.Value) []manifest.Value {
	s := search{stray: v, distance: farthest}
	from, distance := v, 0
	for ; holder.Valid(); from, holder = holder, holder.Parent() {
		if shape := o.kind.ShapeAt(holder); shape.Form == apiserver.Object {
			s.visit(holder, shape, distance, from.Key())
			distance += outOf
		}
	}
	return s.homes
}

// visit searches an object and all below it, but for the field from which the search came.
func (s *search) visit(object manifest.Value, shape *apiserver.Shape, distance int, from string) {
	if distance > s.distance {
		return
	}
	if f := shape.Field(s.stray.Key()); f != nil && !f.Dropped && f.Shape.Fits(s.stray) {
		if distance < s.distance {
			s.distance, s.homes = distance, nil
		}
		s.homes = append(s.homes, object.Get(f.Name))
	}
	if !object.IsMap() {
		return
	}
	for f := range shape.Fields() {
		if f.Name != from && !f.Dropped {
			s.descend(object.Get(f.Name), f.Shape, distance)
		}
	}
}

func (s *search) descend(v manifest.Value, shape *apiserver.Shape, distance int) {
	switch {
	case shape.Form == apiserver.List && v.Len() <= mostItems:
		for _, item := range v.Items() {
			s.descend(item, shape.Elem, distance)
		}
	case shape.Form != apiserver.Object:
	case v.IsMap():
		s.visit(v, shape, distance+intoPresent, "")
	case v.IsNull():
		s.visit(v, shape, distance+intoEmpty, "")
	case !v.Exists():
		s.visit(v, shape, distance+intoAbsent, "")
	}
}
