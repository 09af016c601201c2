package image

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Port is one that an image declares with EXPOSE.
type Port struct {
	Number   int
	Protocol string // as Kubernetes writes it: TCP, UDP or SCTP
}

// UnmarshalText reads a port as a Dockerfile has it: 80, or 53/udp.
func (p *Port) UnmarshalText(text []byte) error {
	digits, protocol, _ := strings.Cut(string(text), "/")
	protocol = strings.ToUpper(cmp.Or(protocol, "TCP"))
	number, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || number == 0 || !slices.Contains([]string{"TCP", "UDP", "SCTP"}, protocol) {
		return fmt.Errorf("%q is not a port, such as 80/tcp", text)
	}
	*p = Port{int(number), protocol}
	return nil
}

func (p Port) String() string { return strconv.Itoa(p.Number) + "/" + strings.ToLower(p.Protocol) }
