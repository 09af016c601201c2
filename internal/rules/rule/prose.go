package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
)

// AndList joins words for a message: a, b and c.
func AndList(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// Choices lists the names among which the user must pick, and counts those past a few.
func Choices(names []string) string {
	const most = 8
	if len(names) > most {
		return AndList(append(slices.Clone(names[:most-1]), fmt.Sprintf("%d more", len(names)-most+1)))
	}
	return AndList(names)
}

// DescribeUser names who a container runs as.
func DescribeUser(c *startup.Container) string {
	switch {
	case c.User.UID == vfs.Unknown:
		return "a non-root user"
	case c.User.UID == 0:
		return "root without its capabilities"
	case c.RunAsUser.Exists():
		return fmt.Sprintf("uid %d", c.User.UID)
	default:
		return fmt.Sprintf("its image's uid %d", c.User.UID)
	}
}
