package object

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/apiserver"
	"github.com/podmend/podmend/internal/rules/rule"
)

func problem(r apiserver.Refusal) string {
	subject, value := capital(describe(r.At)), show(r.At)
	switch {
	case r.Reason == apiserver.Missing:
		return strings.TrimSuffix(fmt.Sprintf("%s is %s: %s", subject, absence(r.At), r.Detail), ": ") + "."
	case r.Reason == apiserver.InvalidKey:
		return fmt.Sprintf("The key %q of %s %s.", rule.Show(r.At.Key()), describe(r.At.Parent()), r.Detail)
	case r.Reason == apiserver.Duplicate:
		return fmt.Sprintf("%s repeats %s%s.", subject, relative(r.Others[0], r.At), strings.TrimSuffix(", "+value, ", "))
	case r.Reason == apiserver.Mistyped && r.At.IsString() && kindOf(r.At.Resource()).ShapeAt(r.At).Form == apiserver.Bytes:
		return subject + " is not valid base64."
	case r.Reason == apiserver.Mistyped:
		return fmt.Sprintf("%s is %s, but %s.", subject, typeOf(r.At, value), r.Detail)
	case value == "" || r.Reason == apiserver.TooNew:
		return fmt.Sprintf("%s %s.", subject, r.Detail)
	default:
		return fmt.Sprintf("%s is %s, but %s.", subject, value, r.Detail)
	}
}

func advice(r apiserver.Refusal) string {
	switch r.Reason {
	case apiserver.Missing:
		if len(r.Choices) > 0 {
			return "Set it to " + strings.Join(r.Choices, " or ") + "."
		}
		return "Add it."
	case apiserver.Duplicate:
		return "Change or remove one of them."
	case apiserver.TooNew:
		return "Remove it, or upgrade the cluster."
	case apiserver.Mistyped:
		return retypingAdvice(r.At, kindOf(r.At.Resource()).ShapeAt(r.At))
	default:
		if slices.ContainsFunc(r.Others, manifest.Value.IsScalar) {
			return "Change it, or the field that it conflicts with."
		}
		return "Correct it."
	}
}

func retypingAdvice(v manifest.Value, shape *apiserver.Shape) string {
	switch {
	case shape.Form == apiserver.Bytes && v.Resource().IsSecret():
		return "Encode it with base64, or move it to stringData."
	case shape.Form == apiserver.List:
		return "Give each item a line of its own that begins with a dash."
	case shape.IsCollection() || !v.IsScalar():
		return "Check its indentation and dashes."
	default:
		return "Correct it."
	}
}

func assumption(on apiserver.Dependence) string {
	switch on {
	case apiserver.OnVersion:
		return "That depends on the release: set cluster.kubernetesVersion to be sure."
	case apiserver.OnClient:
		return "Some clients leave out a null instead."
	default:
		return ""
	}
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func absence(v manifest.Value) string {
	switch {
	case v.IsNumber():
		return "0"
	case v.Exists() || v.IsNull():
		return "empty"
	default:
		return "missing"
	}
}

// show quotes a scalar. It returns "" for anything else, and for all of a Secret but its names.
func show(v manifest.Value) string {
	meta := v.Resource().Root().Get("metadata")
	isName := v.IsWithin(meta) && !v.IsWithin(meta.Get("annotations"))
	switch {
	case !v.IsScalar() || kindOf(v.Resource()).Name == "Secret" && !isName:
		return ""
	case v.IsString():
		return strconv.Quote(rule.Show(v.Text()))
	default:
		return rule.Show(v.Text())
	}
}

// typeOf names what YAML makes of a value.
func typeOf(v manifest.Value, shown string) string {
	name := "boolean"
	switch {
	case v.IsMap():
		name = "map"
	case v.IsList():
		name = "list"
	case v.IsString():
		name = "string"
	case v.IsNumber():
		name = "number"
	}
	if shown == "" {
		return "a " + name
	}
	return "the " + name + " " + shown
}
