//go:build long

package js

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

// shrink goes by lines and knows no JavaScript, so a parser has to confirm that it changes none of our scripts.
func TestLongShrinkKeepsEachScriptsMeaning(t *testing.T) {
	for name, source := range map[string]string{"the page script": joined(parts, "."), "early.js": Early} {
		want, got := syntaxTree(t, source), syntaxTree(t, shrink(source))
		for i := range want {
			if i >= len(got) || got[i] != want[i] {
				t.Fatalf("shrink changes %s at %s", name, strings.TrimSpace(want[i]))
			}
		}
	}
}

func syntaxTree(t *testing.T, source string) (lines []string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "node", browsertest.Node(t, "syntax-tree.js"))
	cmd.Stdin = strings.NewReader(source)
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %.1000s", err, printed)
	}
	return strings.Split(string(printed), "\n")
}
