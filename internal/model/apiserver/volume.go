package apiserver

import (
	"slices"

	"github.com/podmend/podmend/internal/manifest"
)

func (r *review) volumes(spec manifest.Value) {
	unclaimed := seen{}
	for _, volume := range spec.Get("volumes").Items() {
		if volume.Has("ephemeral", "volumeClaimTemplate") {
			r.claimTemplateMetadata(volume.Get("ephemeral", "volumeClaimTemplate", "metadata"))
		} else if !volume.Has("persistentVolumeClaim") {
			unclaimed[volume.TextOf("name")] = volume
		}
		if volume.Has("csi", "nodePublishSecretRef") {
			secret := volume.Get("csi", "nodePublishSecretRef")
			r.present(secret, "", "name")
			r.optional(secret.Get("name"), dnsName)
		}
	}
	for _, c := range containers(spec) {
		for _, name := range c.Get("volumeDevices").Each("name") {
			if volume, found := unclaimed[name.Text()]; found {
				r.invalid(name, "must name a persistentVolumeClaim or an ephemeral volume", volume)
			}
		}
	}
}

func (r *review) claimTemplateMetadata(meta manifest.Value) {
	r.labelsAndAnnotations(meta)
	for key, v := range meta.Entries() {
		if key != "labels" && key != "annotations" && !isEmpty(v) {
			r.invalid(v, "may not be set: the template of a claim has only labels and annotations")
		}
	}
}

func (r *review) downwardFile(file manifest.Value) {
	r.fieldPath(file.Get("fieldRef", "fieldPath"), "metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations")
	if file.Has("resourceFieldRef") {
		r.present(file.Get("resourceFieldRef"), "a volume belongs to no one container", "containerName")
	}
}

func (r *review) projection(v manifest.Value) {
	earlier := seen{}
	for _, source := range v.Get("sources").Items() {
		for _, files := range source.Entries() {
			for _, file := range files.Get("items").Each("path") {
				r.unique(earlier, file.Text(), file)
			}
		}
	}
}

func (r *review) claimSpec(spec manifest.Value) {
	storage := spec.Get("resources", "requests", "storage")
	if q, ok := quantity(storage); !storage.Exists() {
		r.missing(storage, "")
	} else if ok && q.Sign() <= 0 {
		r.invalid(storage, "must be greater than 0")
	}
	// By default the server drops a source in another namespace.
	if source := spec.Get("dataSourceRef"); source.IsMap() && source.TextOf("namespace") == "" {
		r.present(source, "", "kind", "name")
	}
	modes := spec.Get("accessModes")
	isAlone := func(mode manifest.Value) bool { return mode.Text() == "ReadWriteOncePod" }
	if others := slices.DeleteFunc(modes.Items(), isAlone); len(others) > 0 && len(others) < modes.Len() {
		r.invalid(modes, "may not have other modes beside ReadWriteOncePod")
	}
}
