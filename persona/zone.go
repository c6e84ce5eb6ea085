package persona

import (
	_ "embed" // for zones.txt
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.

	"github.com/thlib/go-timezone-local/tzlocal"
)

// zoneNames lists the names in Go's lib/time/zoneinfo.zip. The time package cannot list them, and on macOS it loads a
// name in the wrong case, which Chromium would not know.
//
//go:embed zones.txt
var zoneNames string

// placeZone is the form of the names that the database gains, unlike "Local" or "posix/UTC".
const placeZone = `^[A-Z][a-z]+(/[A-Z][A-Za-z_-]+)+$`

// ValidateZone accepts "", "auto", "system" and IANA time-zone names. Its error suggests the name that was meant.
func ValidateZone(s string) error {
	if s == "" || s == "auto" || s == "system" || isZone(s) {
		return nil
	}
	if meant := respellZone(s); meant != "" {
		return fmt.Errorf("unknown time zone %q: did you mean %q?", s, meant)
	}
	return fmt.Errorf("unknown time zone %q: use auto, system or an IANA name such as Europe/Berlin", s)
}

func isZone(s string) bool {
	if known := respellZone(s); known != "" {
		return known == s
	}
	if !regexp.MustCompile(placeZone).MatchString(s) {
		return false
	}
	_, err := time.LoadLocation(s) // It may be newer than the list.
	return err == nil
}

// respellZone returns the known name that s gives in any case, with spaces, or by its city alone.
func respellZone(s string) string {
	s = strings.ReplaceAll(strings.TrimSpace(s), " ", "_")
	if word := strings.ToLower(s); word != s && (word == "auto" || word == "system") {
		return word
	}
	var byCity string
	for name := range strings.FieldsSeq(zoneNames) {
		if strings.EqualFold(name, s) {
			return name
		}
		// Etc/GMT+2 is two hours behind Greenwich, so it is not what GMT+2 means.
		if byCity == "" && !strings.HasPrefix(name, "Etc/") && strings.EqualFold(path.Base(name), s) {
			byCity = name
		}
	}
	return byCity
}

// HostZone returns the IANA name of the host's time zone, or "UTC" if it has none that can be named.
func HostZone() string {
	name, set := os.LookupEnv("TZ")
	if !set || name == ":/etc/localtime" {
		name, _ = tzlocal.LocalTZ() // A failure leaves no name.
	}
	name = strings.TrimPrefix(name, ":")
	if _, file, found := strings.Cut(name, "zoneinfo/"); found {
		name = file
	}
	if !isZone(name) {
		return "UTC"
	}
	return name
}
