// Package demand tells how much of each resource a pod asks for, once the API server has filled in its defaults.
package demand

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/resource"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/apiserver"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
)

// Side is one half of a container's resources, by the name of its field.
type Side string

// The sides.
const (
	Requests Side = "requests"
	Limits   Side = "limits"
)

// Demand is the resources of one pod.
type Demand struct {
	Pod        *workload.Pod
	Containers []Container
	total      corev1.ResourceRequirements
}

// Container is the resources of one container.
type Container struct {
	Name    string
	field   manifest.Value
	amounts corev1.ResourceRequirements
}

// Of returns a pod's demand, or nil if some amount is not one yet.
func Of(x *inventory.View, pod *workload.Pod) *Demand {
	var defaults corev1.ResourceRequirements
	for _, limitRange := range x.InCluster(cluster.KindLimitRange, x.Namespace(pod.Resource)) {
		for _, item := range Bounds(limitRange) {
			if item.Type == corev1.LimitTypeContainer {
				defaults.Limits, defaults.Requests = filled(defaults.Limits, item.Default), filled(defaults.Requests, item.DefaultRequest)
			}
		}
	}
	d := &Demand{Pod: pod}
	whole, exact := apiserver.Decode[corev1.ResourceRequirements](pod.Spec.Get("resources"))
	typed := &corev1.Pod{Spec: corev1.PodSpec{Resources: &whole}}
	for _, c := range pod.Containers {
		field := c.Field.Get("resources")
		own, ownExact := apiserver.Decode[corev1.ResourceRequirements](field)
		exact = exact && ownExact
		// A limit stands for a missing request before any LimitRange is asked.
		own.Requests, own.Limits = filled(own.Requests, own.Limits, defaults.Requests), filled(own.Limits, defaults.Limits)
		d.Containers = append(d.Containers, Container{c.Name, field, own})
		switch c.Role {
		case workload.Init:
			typed.Spec.InitContainers = append(typed.Spec.InitContainers, corev1.Container{Resources: own})
		case workload.Sidecar:
			typed.Spec.InitContainers = append(typed.Spec.InitContainers, corev1.Container{Resources: own, RestartPolicy: new(corev1.ContainerRestartPolicyAlways)})
		case workload.Main:
			typed.Spec.Containers = append(typed.Spec.Containers, corev1.Container{Resources: own})
		}
	}
	if !exact {
		return nil
	}
	d.total.Requests, d.total.Limits = resource.PodRequests(typed, resource.PodResourcesOptions{}), resource.PodLimits(typed, resource.PodResourcesOptions{})
	return d
}

// filled returns each amount from the first list that has it.
func filled(lists ...corev1.ResourceList) corev1.ResourceList {
	all := corev1.ResourceList{}
	for _, list := range slices.Backward(lists) {
		maps.Copy(all, list)
	}
	return all
}

// Bounds returns the items of a LimitRange, with the defaults that the API server gives them.
func Bounds(limitRange *manifest.Resource) []corev1.LimitRangeItem {
	spec, _ := apiserver.Decode[corev1.LimitRangeSpec](limitRange.Root().Get("spec"))
	for i := range spec.Limits {
		if item := &spec.Limits[i]; item.Type == corev1.LimitTypeContainer {
			item.Default = filled(item.Default, item.Max)
			item.DefaultRequest = filled(item.DefaultRequest, item.Default, item.Min)
		}
	}
	return spec.Limits
}

func (s Side) of(amounts corev1.ResourceRequirements) corev1.ResourceList {
	if s == Limits {
		return amounts.Limits
	}
	return amounts.Requests
}

// Amounts returns what the pod asks for at its peak.
func (d *Demand) Amounts(side Side) corev1.ResourceList {
	return side.of(d.total)
}

// Field returns the place of the largest share in a total, or the whole resource if the share is that of an operator's own container.
func (d *Demand) Field(side Side, name corev1.ResourceName) manifest.Value {
	if whole := d.Pod.Spec.Get("resources", string(side), string(name)); whole.Exists() || len(d.Containers) == 0 {
		return whole
	}
	largest := d.Containers[0]
	for _, c := range d.Containers {
		if amount := c.Amounts(side)[name]; amount.Cmp(largest.Amounts(side)[name]) > 0 {
			largest = c
		}
	}
	return cmp.Or(largest.Field(side, name), d.Pod.Resource.Root())
}

// Amounts returns one side of the container's resources.
func (c Container) Amounts(side Side) corev1.ResourceList {
	return side.of(c.amounts)
}

// Field returns the place of an amount, which may be absent. A limit may stand for the request.
func (c Container) Field(side Side, name corev1.ResourceName) manifest.Value {
	field := c.field.Get(string(side), string(name))
	if limit := c.field.Get(string(Limits), string(name)); !field.Exists() && limit.Exists() {
		return limit
	}
	return field
}
