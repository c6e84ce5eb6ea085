//go:build long

package main

import (
	"fmt"
	"os/exec"
	"syscall"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

// Only a browser with a window stops drawing a tab that is behind another.
func TestLongAttachTakesScreenshotsOfAHiddenTab(t *testing.T) {
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	output, err := xvfb.StdoutPipe()
	expect.NoError(t, err)
	expect.NoError(t, xvfb.Start())
	t.Cleanup(func() {
		_ = xvfb.Process.Signal(syscall.SIGTERM)
		_ = xvfb.Wait()
	})
	var display string
	_, err = fmt.Fscan(output, &display)
	expect.NoError(t, err)
	t.Setenv("DISPLAY", ":"+display)

	site := browsertest.NewSite(t)
	s := &attachScene{user: startUsersBrowserWith(t, "0", "--ozone-platform=x11")}
	s.user.open(site.Page("/shared/home", "Behind"))
	s.user.open(site.Page("/private", "In front"))
	c := s.serve(t, s.user.address())
	for range 3 {
		c.OK("take_screenshot", nil)
	}
}
