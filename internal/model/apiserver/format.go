package apiserver

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // A container may have no zones of its own.

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/podmend/podmend/internal/lib/memo"
)

// format is a way of writing a string. The zero format takes any.
type format struct {
	// description completes "must be".
	description string
	valid       func(string) bool
}

const labelText = "at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"

var (
	dnsLabel = format{"at most 63 lower-case letters, digits and '-', with a letter or digit at each end", wordOr(passes(content.IsDNS1123Label))}
	dnsName  = format{
		"at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end and around each dot",
		wordOr(passes(content.IsDNS1123Subdomain)),
	}
	labelKey      = format{labelText + ", after an optional domain and '/'", wordOr(passes(content.IsLabelKey))}
	labelValue    = format{labelText, wordOr(passes(content.IsLabelValue))}
	annotationKey = format{labelKey.description, func(s string) bool { return labelKey.valid(strings.ToLower(s)) }}
	dataKey       = format{"at most 253 letters, digits, '-', '_' and '.', and neither be '.' nor start with '..'", wordOr(passes(validation.IsConfigMapKey))}
	ipAddress     = format{"an IP address", func(s string) bool { return validation.IsValidIPForLegacyField(nil, s, false, nil) == nil }}
	ipRange       = format{"a range of addresses, such as 10.0.0.0/8", func(s string) bool {
		return validation.IsValidCIDRForLegacyField(nil, strings.TrimSpace(s), false, nil) == nil
	}}
	plainVariable = format{"letters, digits, '_', '-' and '.', not starting with a digit, before Kubernetes 1.32", passes(validation.IsEnvVarName)}
	// namePrefix is for a name that may yet get a suffix.
	namePrefix = format{dnsName.description, func(s string) bool { return dnsName.valid(withSuffix(s)) }}
	subPath    = format{"a relative path without '..'", isSubPath}
)

// formats are those that constraints.yaml can name.
var formats = map[string]format{
	"dnsLabel": dnsLabel, "dnsName": dnsName, "namePrefix": namePrefix, "labelKey": labelKey, "labelValue": labelValue,
	"dataKey": dataKey, "ip": ipAddress, "ipRange": ipRange, "subPath": subPath,
	"className":    {dnsName.description, func(s string) bool { return s == "" || dnsName.valid(s) }},
	"driverName":   {"a domain name of at most 63 characters", func(s string) bool { return len(s) <= 63 && dnsName.valid(strings.ToLower(s)) }},
	"portName":     {"a name of at most 15 lower-case letters, digits and single inner '-', with at least one letter", passes(validation.IsValidPortName)},
	"port":         {"a number without quotes, or a port's name of at most 15 lower-case letters, digits and '-'", passes(validation.IsValidPortName)},
	"percent":      {"a number without quotes, or a percentage such as 25%", passes(validation.IsValidPercent)},
	"headerName":   {"made of letters, digits and '-'", passes(validation.IsHTTPHeaderName)},
	"variableName": {"printable ASCII without '='", passes(validation.IsRelaxedEnvVarName)},
	"domainPath":   {"a domain, '/' and a path, in at most 63 characters", isDomainPath},
	"absolutePath": {"an absolute path", path.IsAbs},
	"directPath":   {"a path without '..'", isDirectPath},
	"filePath":     {"a relative path that neither holds nor starts with '..'", func(s string) bool { return isSubPath(s) && !strings.HasPrefix(s, "..") }},
	"sysctlName":   {"a kernel parameter, such as net.core.somaxconn", func(s string) bool { return len(s) <= 253 && sysctlName().MatchString(s) }},
	"timeZone":     {"the name of a time zone, such as Europe/Berlin", isTimeZone},
	"schedule":     {"five cron fields, such as \"0 3 * * *\", or a word such as @daily", isSchedule},
}

// UnmarshalText finds a format by its name.
func (f *format) UnmarshalText(name []byte) error {
	var known bool
	if *f, known = formats[string(name)]; !known {
		return fmt.Errorf("there is no format %q", name)
	}
	return nil
}

func passes(objections func(string) []string) func(string) bool {
	return memo.Passed(func(s string) bool { return len(objections(s)) == 0 })
}

// wordOr spares a test the names that every format of names takes: short words in lower case, joined by dashes. Most are unique, and so never remembered.
func wordOr(valid func(string) bool) func(string) bool {
	return func(s string) bool {
		isWord := s != "" && len(s) <= 63 && s[0] != '-' && s[len(s)-1] != '-' &&
			!strings.ContainsFunc(s, func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' })
		return isWord || valid(s)
	}
}

// withSuffix completes a prefix that ends in a dash.
func withSuffix(prefix string) string {
	if stem, found := strings.CutSuffix(prefix, "-"); found && stem != "" {
		return stem + "x"
	}
	return prefix
}

func isDirectPath(s string) bool { return !slices.Contains(strings.Split(s, "/"), "..") }

func isSubPath(s string) bool { return !path.IsAbs(s) && isDirectPath(s) }

func isDomainPath(s string) bool {
	return len(s) <= 63 && validation.IsDomainPrefixedPath(nil, s) == nil
}

var sysctlName = memo.Regexp(`^[a-z0-9]([-_a-z0-9]*[a-z0-9])?([./][a-z0-9]([-_a-z0-9]*[a-z0-9])?)*$`)

func isTimeZone(s string) bool {
	_, err := time.LoadLocation(s)
	return err == nil && s != "" && !strings.EqualFold(s, "Local")
}

// isSchedule leaves a leading time zone to [review.cronJob].
func isSchedule(s string) bool {
	if hasTimeZone(s) {
		_, s, _ = strings.Cut(s, " ")
	}
	// The parser panics on a zone with nothing after it.
	if s = strings.TrimSpace(s); hasTimeZone(s) {
		return false
	}
	_, err := cron.ParseStandard(s)
	return err == nil
}

func hasTimeZone(schedule string) bool {
	return strings.HasPrefix(schedule, "TZ=") || strings.HasPrefix(schedule, "CRON_TZ=")
}
