package apiserver

import "github.com/podmend/podmend/internal/manifest"

func (r *review) toleration(v manifest.Value) {
	switch operator, value := v.Get("operator"), v.Get("value"); {
	case operator.Text() == "" || operator.Text() == "Equal":
		r.written(value, labelValue)
	case operator.Text() == "Exists" && value.Text() != "":
		r.invalid(value, "must be empty when operator is Exists", operator)
	case (operator.Text() == "Lt" || operator.Text() == "Gt") && !r.before(35): // behind a gate
	default:
		r.among(operator, "Equal", "Exists")
	}
}

func (r *review) nodeAffinity(v manifest.Value) {
	for _, term := range v.Get("requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms").Items() {
		r.nodeTerm(term)
		// Earlier releases take any value, which then matches no node.
		for _, values := range term.Get("matchExpressions").Each("values") {
			for _, value := range values.Items() {
				if !r.before(33) {
					r.byVersion(func() { r.written(value, labelValue) })
				}
			}
		}
	}
	for _, term := range v.Get("preferredDuringSchedulingIgnoredDuringExecution").Each("preference") {
		r.nodeTerm(term)
	}
}

func (r *review) nodeTerm(term manifest.Value) {
	for _, match := range term.Get("matchExpressions").Items() {
		if operator := match.TextOf("operator"); (operator == "Gt" || operator == "Lt") && match.Get("values").Len() > 1 {
			r.invalid(match.Get("values"), "must have one item when operator is "+operator)
		}
	}
	for _, match := range term.Get("matchFields").Items() {
		r.among(match.Get("key"), "metadata.name")
		r.among(match.Get("operator"), "In", "NotIn")
		if values := match.Get("values"); values.Len() > 1 {
			r.invalid(values, "must have one item")
		} else if values.Len() == 1 {
			r.written(values.Items()[0], dnsName)
		}
	}
}

// labelKeys checks the keys whose values a term takes from the pod's own labels.
func (r *review) labelKeys(term manifest.Value) {
	if term.Has("labelSelector") || r.before(31) {
		return
	}
	if term.Get("matchLabelKeys").Len() > 0 || term.Get("mismatchLabelKeys").Len() > 0 {
		r.missing(term.Get("labelSelector"), "the label keys beside it need one")
	}
}

func (r *review) spreadConstraints(list manifest.Value) {
	earlier := seen{}
	for _, c := range list.Items() {
		r.unique(earlier, c.TextOf("topologyKey")+" "+c.TextOf("whenUnsatisfiable"), c.Get("topologyKey"), c.Get("whenUnsatisfiable"))
	}
}
