//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// stream is a template written out many times.
type stream struct {
	name, template          string
	count, namespaces, size int
	isList                  bool
	repairs                 int // that it needs
}

// appsPerCopy makes a copy of 1,460 resources.
const appsPerCopy = 146

// plain is healthy apps as plain documents, each app in a namespace of its own.
func plain(copies int) stream {
	apps := copies * appsPerCopy
	return stream{name: fmt.Sprint("stream-", copies), template: "app.yaml", count: apps, namespaces: apps}
}

// list is the same as a ResourceList.
func list(copies int) stream {
	s := plain(copies)
	s.name, s.isList = fmt.Sprint("list-", copies), true
	return s
}

// crowded is healthy workloads with their Services in one namespace.
func crowded(workloads int) stream {
	return stream{name: fmt.Sprint("crowded-", workloads), template: "crowded.yaml", count: workloads, namespaces: 1, isList: true}
}

// broken is workloads in one namespace that each need a safe repair.
func broken(workloads int) stream {
	return stream{name: fmt.Sprint("broken-", workloads), template: "broken.yaml", count: workloads, namespaces: 1, isList: true, repairs: workloads}
}

// wide is healthy workloads with so many "containers" or "mounts" each. There are enough to outweigh the start of the process.
func wide(part string, size int) stream {
	const workloads = 20
	return stream{name: fmt.Sprint(part, "-", size), template: part + ".yaml", count: workloads, namespaces: 1, size: size, isList: true}
}

func (s stream) create(dir, given string) (string, error) {
	if path := filepath.Join(given, s.name+".yaml"); given != "" && exists(path) {
		return path, nil
	}
	file, err := os.Create(filepath.Join(dir, s.name+".yaml"))
	if err != nil {
		return "", err
	}
	out := bufio.NewWriter(file)
	s.write(out)
	return file.Name(), errors.Join(out.Flush(), file.Close())
}

// write is for a buffer, which keeps an error until it is flushed.
func (s stream) write(out io.Writer) {
	if s.isList {
		fmt.Fprint(out, "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n")
	}
	for i := range s.count {
		app := newInstance(i, s.namespaces)
		app.Size = s.size
		for document := range strings.SplitSeq(strings.TrimSpace(app.fill(s.template)), "\n---\n") {
			if s.isList {
				fmt.Fprintf(out, "- %s\n", strings.ReplaceAll(document, "\n", "\n  "))
			} else {
				fmt.Fprintf(out, "---\n%s\n", document)
			}
		}
	}
}
