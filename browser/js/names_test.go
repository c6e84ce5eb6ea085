package js

import (
	"regexp"
	"testing"
)

// The parts share one scope, where a second function of the same name replaces the first with no error.
func TestNoFunctionIsDeclaredTwice(t *testing.T) {
	declared := map[string]bool{}
	declaration := regexp.MustCompile(`(?m)^(?:async )?function\*? (\w+)`)
	for _, found := range declaration.FindAllStringSubmatch(joined(parts, "."), -1) {
		if declared[found[1]] {
			t.Errorf("two parts of the page script declare %s", found[1])
		}
		declared[found[1]] = true
	}
}
