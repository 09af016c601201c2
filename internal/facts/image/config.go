package image

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
)

// Config is the part of an image's configuration that decides how it starts.
type Config struct {
	Entrypoint []string `yaml:"entrypoint"`
	Cmd        []string `yaml:"cmd"`
	Env        []string `yaml:"env"` // each is NAME=value
	User       string   `yaml:"user"`
	WorkingDir string   `yaml:"workingDir"`
	// Volumes are the image's VOLUME paths, which the runtime keeps writable.
	Volumes []string `yaml:"volumes"`
	// Ports are the image's EXPOSE ports. Its program may open others.
	Ports []Port `yaml:"ports"`
}

// SearchPath returns the absolute directories on the image's PATH.
func (c *Config) SearchPath() []string {
	list := linux.DefaultPath
	for _, variable := range c.Env {
		if value, ok := strings.CutPrefix(variable, "PATH="); ok {
			list = value
		}
	}
	return slices.DeleteFunc(strings.Split(list, ":"), func(dir string) bool { return !path.IsAbs(dir) })
}

// Program returns the entrypoint as the runtime reads it: one empty string, with which a Dockerfile resets it, is none.
// Source: WithProcessArgs in containerd's CRI plugin.
func (c *Config) Program() []string {
	if len(c.Entrypoint) == 1 && c.Entrypoint[0] == "" {
		return nil
	}
	return c.Entrypoint
}

// CommandPaths returns the absolute paths at which the runtime looks for the image's own command.
func (c *Config) CommandPaths() []string {
	switch command := slices.Concat(c.Program(), c.Cmd); {
	case len(command) == 0:
		return nil
	case path.IsAbs(command[0]):
		return command[:1]
	case strings.Contains(command[0], "/"):
		return []string{path.Join("/", c.WorkingDir) + "/" + command[0]}
	default:
		var paths []string
		for _, dir := range c.SearchPath() {
			paths = append(paths, dir+"/"+command[0])
		}
		return paths
	}
}
