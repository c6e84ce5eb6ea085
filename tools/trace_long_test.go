//go:build long

package tools_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

// viewTrace opens the one trace of a folder in another browser.
func viewTrace(t *testing.T, dir string) *toolstest.Client {
	t.Helper()
	reports, _ := filepath.Glob(dir + "/*.html")
	same(t, len(reports), 1)
	viewer, site := fresh(t)
	viewer.Go(site.Handle("/report", browsertest.Content("text/html", content(t, reports[0]))))
	return viewer
}

// marksOnBlue says for each mark whether its picture is blue just inside two opposite corners.
const marksOnBlue = `[...document.querySelectorAll('.mark')].map((mark) => {
	const image = mark.previousElementSibling;
	const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d');
	canvas.drawImage(image, 0, 0);
	const [left, top, width, height] = ['left', 'top', 'width', 'height'].map((side) => parseFloat(mark.style[side]));
	return [0.1, 0.9].every((share) => {
		const x = (image.naturalWidth * (left + share * width)) / 100;
		const y = (image.naturalHeight * (top + share * height)) / 100;
		const [red, , blue] = canvas.getImageData(x, y, 1, 1).data;
		return blue - red > 150;
	});
})`

func TestLongTraceMarksWhatWasActedOn(t *testing.T) {
	const style = `<style>button, input { all: unset; display: block; margin: 50px; width: 120px; height: 60px;
		background: blue }</style><div style="height: 1500px"></div>`
	for _, scale := range []int{1, 2} {
		t.Run(fmt.Sprint("scale ", scale), func(t *testing.T) {
			dir := t.TempDir()
			c, site := own(t, func(c *tools.Config) {
				c.TraceDir = dir
				c.Browser.Args = append(c.Browser.Args, fmt.Sprint("--force-device-scale-factor=", scale))
			})
			site.Page("/frame", style+`<input id="inner">`)
			c.Go(site.Page("/", style+`<button id="gone" onclick="this.remove()"></button><button id="off" disabled>
				</button><iframe height="300" src="`+site.At("b.localhost")+`/frame">
				</iframe>`+style+`<input id="low">`))
			c.Click("#gone")
			c.Fails("click", args{"target": "#off"}, "disabled", "not_started")
			frame := c.OK("list_frames", nil).Str("frames.1.frameId")
			c.OK("type_text", args{"target": "#inner", "frameId": frame, "text": "a"})
			c.OK("type_text", args{"target": "#low", "text": "b"})
			same(t, script(viewTrace(t, dir), marksOnBlue), "[true,true,true,true]")
		})
	}
}

func TestLongTraceOfAScrapeKeepsFailedPagesAlone(t *testing.T) {
	site := browsertest.NewSite(t)
	config := toolstest.Config(t)
	config.TraceDir = t.TempDir()
	server, err := tools.New(config)
	expect.NoError(t, err)
	site.Handle("/robots.txt", text("User-agent: *\nDisallow: /private"))
	job := tools.Scrape{
		Format:  "markdown",
		Options: crawl.Options{Output: t.TempDir() + "/pages.jsonl", Concurrency: 1},
		Recipe:  []byte(`{"steps": [{"tool": "click", "arguments": {"target": "button"}}]}`),
		URLs: []string{
			site.Page("/fine", `<button>More</button><script>console.log('all is well')</script>`),
			site.Handle("/missing", status(404, browsertest.HTML(`No<script>console.log('not here')</script>`))),
			site.Page("/stuck", `<button disabled>More</button>`),
			site.Page("/private", "Private"),
		},
	}
	_, err = server.Scrape(t.Context(), job)
	expect.NoError(t, err)
	expect.NoError(t, server.Close())

	viewer := viewTrace(t, config.TraceDir)
	shown := viewer.OK("get_text", nil).Has("3 failures", "HTTP 404", "not here", "step 1 (click)", "3 of 4 URLs").
		Lacks("/fine", "all is well", "2 failures", "No call has failed")
	same(t, strings.Count(shown.Text, "The page when it failed"), 2)
}
