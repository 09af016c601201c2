package registry

import (
	"archive/tar"
	"encoding/binary"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/linux"
)

// capabilityRecord is the extended attribute that setcap writes, as an archive holds it.
const capabilityRecord = "SCHILY.xattr.security.capability"

// fileCapabilities reads struct vfs_ns_cap_data of include/uapi/linux/capability.h. Its earlier revisions are shorter.
func fileCapabilities(header *tar.Header) image.FileCapabilities {
	record := header.PAXRecords[capabilityRecord]
	if record == "" {
		return image.FileCapabilities{}
	}
	var data struct {
		Flags uint32
		Sets  [2]struct{ Permitted, Inheritable uint32 }
		Root  uint32
	}
	padded := make([]byte, binary.Size(data))
	copy(padded, record)
	// Capabilities that the root of another user namespace gave do not count in this one.
	if _, err := binary.Decode(padded, binary.LittleEndian, &data); err != nil || data.Root != 0 {
		return image.FileCapabilities{}
	}
	permitted := linux.Capabilities(data.Sets[1].Permitted)<<32 | linux.Capabilities(data.Sets[0].Permitted)
	return image.FileCapabilities{Permitted: permitted & linux.AllCapabilities, Effective: data.Flags&1 != 0}
}
