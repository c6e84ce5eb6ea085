//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

// testLiveView has the user open the live view in the very browser that the agent works in.
func (s *attachScene) testLiveView(t *testing.T) {
	file := filepath.Join(t.TempDir(), "address")
	c := s.serve(t, s.user.address(), "--live-view", "0", "--live-view-file", file, "--share-tab", "*token=*")
	view := strings.TrimSpace(expect.Read(t, file))
	opener := s.site.Page("/opener", fmt.Sprintf(`<a href=%q target=_blank>Open</a>`, view))
	c.Go(opener)
	s.user.open(view)
	c.Click("a").Has("blockedHosts")
	c.OK("list_pages", nil).Has(opener).Lacks("token=", "Live view")
}
