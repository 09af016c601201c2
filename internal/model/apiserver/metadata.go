package apiserver

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

const maxAnnotationBytes = 256 << 10

// identity checks the metadata of a whole object. Of a template's, only the labels and annotations are checked.
func (r *review) identity(meta manifest.Value) {
	name, prefix, written := meta.Get("name"), meta.Get("generateName"), dnsName
	if r.kind == "Service" || r.kind == "StatefulSet" {
		written = dnsLabel
	}
	if !isEmpty(name) {
		r.written(name, written)
	} else if isEmpty(prefix) {
		r.missing(name, "")
	}
	r.optional(prefix, format{written.description, func(s string) bool { return written.valid(withSuffix(s)) }})
	r.optional(meta.Get("namespace"), dnsLabel)
	r.labelsAndAnnotations(meta)
	for _, finalizer := range meta.Get("finalizers").Items() {
		r.written(finalizer, format{"a domain, '/' and a name", isFinalizer})
	}
	for _, owner := range meta.Get("ownerReferences").Items() {
		r.present(owner, "", "apiVersion", "kind", "name", "uid")
	}
}

func isFinalizer(s string) bool {
	return slices.Contains([]string{"kubernetes", "orphan", "foregroundDeletion"}, s) ||
		strings.Contains(s, "/") && labelKey.valid(s)
}

func (r *review) labelsAndAnnotations(meta manifest.Value) {
	for key, value := range meta.Get("labels").Entries() {
		r.key(key, value, labelKey)
		r.written(value, labelValue)
	}
	annotations, size := meta.Get("annotations"), 0
	for key, value := range annotations.Entries() {
		r.key(key, value, annotationKey)
		size += len(key) + len(value.Text())
	}
	if size > maxAnnotationBytes {
		r.invalid(annotations, "may hold at most 256 KiB")
	}
}

// optional checks the format of a string, unless it is empty.
func (r *review) optional(v manifest.Value, f format) {
	if v.Text() != "" {
		r.written(v, f)
	}
}

// present requires keys of an object.
func (r *review) present(holder manifest.Value, why string, keys ...string) {
	for _, key := range keys {
		if v := holder.Get(key); isEmpty(v) {
			r.missing(v, why)
		}
	}
}

// absent refuses keys of an object because of another field.
func (r *review) absent(holder manifest.Value, must string, cause manifest.Value, keys ...string) {
	for _, key := range keys {
		if holder.Has(key) {
			r.invalid(holder.Get(key), must, cause)
		}
	}
}
