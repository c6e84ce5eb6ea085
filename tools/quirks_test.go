package tools_test

import (
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

func TestAClickReachesAFrameWithNoDoctype(t *testing.T) {
	c, site := fresh(t)
	site.Handle("/frame", browsertest.Content("text/html", `<button onclick="fetch('/clicked')">Go</button>`))
	c.Go(site.Page("/", `<iframe src="`+site.At("b.localhost")+`/frame"></iframe>`))
	c.OK("click", args{"target": "button", "frameId": c.OK("list_frames", nil).Str("frames.1.frameId")})
	site.Await("/clicked")
}
