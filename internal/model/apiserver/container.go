package apiserver

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
)

func (r *review) container(c manifest.Value) {
	if name := c.Get("image"); name.IsString() && name.Text() != "" && !isImage(name.Text()) {
		r.add(Refusal{Reason: Unrunnable, At: name, Detail: imageFault(name.Text())})
	}
	for _, probe := range []string{"livenessProbe", "startupProbe"} {
		if threshold := c.Get(probe, "successThreshold"); integerOr(threshold, 1) > 1 {
			r.invalid(threshold, "must be 1 in all but a readinessProbe")
		}
	}
	if grace := c.Get("readinessProbe", "terminationGracePeriodSeconds"); grace.Exists() {
		r.invalid(grace, "may not be set in a readinessProbe")
	}
	mounts := c.Get("volumeMounts").Items()
	for _, mount := range mounts {
		r.mount(mount, c)
	}
	if c.Has("volumeDevices") {
		r.devices(c.Get("volumeDevices").Items(), mounts)
	}
}

var isImage = memo.Passed(func(name string) bool { return imageFault(name) == "" })

// imageFault says what is wrong with an image's name, or returns "".
func imageFault(name string) string {
	_, err := image.ParseRef(name)
	if err == nil {
		return ""
	}
	// The error starts with the name, which a finding has already.
	return strings.TrimPrefix(err.Error(), strconv.Quote(name)+" ")
}

func (r *review) mount(mount, c manifest.Value) {
	if path.Clean(mount.TextOf("mountPath")) == "/" {
		r.add(Refusal{Reason: Unrunnable, At: mount.Get("mountPath"), Detail: "must lie below the root of the container"})
	}
	propagation := mount.TextOf("mountPropagation")
	if propagation == "Bidirectional" {
		if privileged := c.Get("securityContext", "privileged"); !privileged.IsTrue() {
			r.invalid(mount.Get("mountPropagation"), "needs a privileged container", privileged)
		}
	}
	if recursive := mount.TextOf("recursiveReadOnly"); recursive == "Enabled" || recursive == "IfPossible" {
		if readOnly := mount.Get("readOnly"); !readOnly.IsTrue() || propagation != "" && propagation != "None" {
			r.invalid(mount.Get("recursiveReadOnly"), "needs readOnly: true and no mountPropagation", readOnly)
		}
	}
}

// devices checks that no volume or path serves twice, or for both a device and a mount.
func (r *review) devices(devices, mounts []manifest.Value) {
	volumes, paths := seen{}, seen{}
	for _, mount := range mounts {
		volumes[mount.TextOf("name")], paths[mount.TextOf("mountPath")] = mount.Get("name"), mount.Get("mountPath")
	}
	for _, device := range devices {
		r.unique(volumes, device.TextOf("name"), device.Get("name"))
		if mounted, taken := paths[device.TextOf("devicePath")]; taken {
			r.invalid(device.Get("devicePath"), "may not also be a mountPath", mounted)
		}
	}
}

func (r *review) variable(v manifest.Value) {
	if r.before(32) {
		r.optional(v.Get("name"), plainVariable)
	}
	if v.Has("valueFrom", "fieldRef") {
		r.fieldPath(v.Get("valueFrom", "fieldRef", "fieldPath"), "metadata.name", "metadata.namespace", "metadata.uid",
			"spec.nodeName", "spec.serviceAccountName", "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs")
	}
}

// fieldPath checks a field of the downward API: one of those given, or a single label or annotation.
func (r *review) fieldPath(v manifest.Value, fields ...string) {
	text := v.Text()
	if text == "" || text == "spec.host" && slices.Contains(fields, "spec.nodeName") { // as it was once called
		return
	}
	for prefix, written := range map[string]format{"metadata.labels['": labelKey, "metadata.annotations['": annotationKey} {
		if key, found := strings.CutPrefix(text, prefix); found && strings.HasSuffix(key, "']") {
			if !written.valid(strings.TrimSuffix(key, "']")) {
				r.invalid(v, "must have a key of "+written.description)
			}
			return
		}
	}
	if !slices.Contains(fields, text) {
		detail := "must be " + orList(append(slices.Clip(fields), "metadata.labels['KEY']", "metadata.annotations['KEY']"))
		r.add(Refusal{Reason: Invalid, At: v, Detail: detail, Choices: fields})
	}
}
