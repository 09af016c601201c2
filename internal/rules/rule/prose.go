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
	if c.RootReplaced {
		return Describe(c.User) + " (the operator drops runAsUser: 0)"
	}
	if c.User.UID > 0 && !c.RunAsUser.Exists() {
		return "its image's " + Describe(c.User)
	}
	return Describe(c.User)
}

// Describe names a user who is denied something.
func Describe(user *vfs.User) string {
	switch user.UID {
	case vfs.Unknown:
		return "a non-root user"
	case 0:
		return "root without its capabilities"
	default:
		return fmt.Sprintf("uid %d", user.UID)
	}
}
