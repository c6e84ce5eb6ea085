package main

import (
	"runtime"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

func TestEachPauseInTheAnswersGivesMemoryBack(t *testing.T) {
	forcedCollections := func() uint32 {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.NumForcedGC
	}
	var written strings.Builder
	answers := trimAfterWrites(&written)
	defer answers.stop()
	for _, answer := range []string{"one", "two"} {
		before := forcedCollections()
		if _, err := answers.Write([]byte(answer)); err != nil {
			t.Fatal(err)
		}
		browsertest.Eventually(t, "a collection", func() bool { return forcedCollections() > before })
	}
	if written.String() != "onetwo" {
		t.Errorf("the client got %q", written.String())
	}
}
