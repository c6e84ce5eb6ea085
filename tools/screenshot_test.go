package tools_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
)

var (
	pureBlue  = color.RGBA{B: 255, A: 255}
	pureGreen = color.RGBA{G: 255, A: 255}
	pureRed   = color.RGBA{R: 255, A: 255}
)

// rowsOfColour counts the pixels of a colour in the column at x=200 of the tiles.
func rowsOfColour(tiles []image.Image, wanted color.RGBA) (count int) {
	for _, tile := range tiles {
		for y := range tile.Bounds().Dy() {
			if colourAt(tile, 200, y) == color.Color(wanted) {
				count++
			}
		}
	}
	return count
}

func plainImage(fill string) http.HandlerFunc {
	return browsertest.Content("image/svg+xml",
		`<svg xmlns="http://www.w3.org/2000/svg" width="400" height="100" style="background:`+fill+`"/>`)
}

func TestLongFullPageUnfoldsPanesAndLoadsImages(t *testing.T) {
	c, site := fresh(t)
	site.Handle("/blue", plainImage("#00f"))
	site.Handle("/green", plainImage("#0f0"))
	site.Handle("/lazysizes.js", browsertest.Content("text/javascript",
		content(t, browsertest.Node(t, "node_modules/lazysizes/lazysizes.min.js"))))
	const long = `<style>body { margin: 0 } img { display: block; width: 400px; height: 100px }</style>
		<script src="/lazysizes.js"></script><div style="height:4000px"></div><img loading="lazy" src="/blue">
		<img class="lazyload" data-src="/green"><div style="content-visibility:auto;contain-intrinsic-size:100px">
		<div style="height:100px;background:#f00"></div></div>`
	site.Page("/long", long)
	const footer = `<footer style="height:40px;flex:none;background:#f00"></footer>`
	for _, layout := range []struct {
		name, html string
		red        int
	}{
		{"no pane", `<div id="pane">` + long + `</div>`, 100},
		{"flex", `<body style="height:100vh;overflow:hidden;display:flex;flex-direction:column"><header>Top</header>
			<main id="pane" style="flex:1;overflow:auto">` + long + `</main>` + footer, 140},
		{"fixed", `<div style="position:fixed;inset:0;overflow:hidden"><div id="pane"
			style="position:absolute;inset:50px 0 0;overflow:auto">` + long + `</div></div>`, 100},
		{"frame", `<body style="margin:0"><iframe id="pane" style="display:block;border:0;width:100%;height:100vh"
			src="` + site.At("a.localhost") + `/long"></iframe>`, 100},
	} {
		t.Log(layout.name)
		c.Go(site.Page("/", layout.html))
		const state = `[pane.scrollTop, scrollY, document.documentElement.scrollHeight, pane.clientHeight,
			pane.getAttribute('style'), document.getAnimations().length].join()`
		script(c, "pane.scrollTop = 300; scrollTo(0, 200)")
		before := script(c, state)
		tiles := pictures(t, c.OK("take_screenshot", args{"fullPage": true}).Lacks("Partial", "not loaded"))
		same(t, rowsOfColour(tiles, pureBlue), 100)
		same(t, rowsOfColour(tiles, pureGreen), 100)
		same(t, rowsOfColour(tiles, pureRed), layout.red)
		same(t, script(c, state), before)
	}

	serveBundle(t, site, "virtual.jsx")
	c.Go(site.Page("/", widgetPage+bundled("CodeMirror")+
		`<style>.cm-line { height: 20px !important; background: #00f !important }</style>`))
	editor := pictures(t, c.OK("take_screenshot", args{"fullPage": true}).Lacks("Partial"))
	same(t, rowsOfColour(editor, pureBlue), 400*20)

	c.Go(site.Page("/", `<div style="height:300px;min-height:0!important;overflow:auto"><p style="height:900px">`))
	c.OK("take_screenshot", args{"fullPage": true}).Has("Partial: 1 scrolling pane")
}

func TestScreenshotSaveAs(t *testing.T) {
	c, _ := showing(t, `<body style="margin:0"><div style="height:2400px"></div>
		<div id="end" style="height:100px;background:#00f"></div>`)
	saved := c.OK("take_screenshot", args{"fullPage": true, "saveAs": "shots/page"})
	same(t, len(pictures(t, saved)), 0)
	same(t, filepath.Base(saved.Str("path")), "page.png")
	whole, err := png.Decode(bytes.NewReader([]byte(content(t, saved.Str("path")))))
	if err != nil {
		t.Fatal(err)
	}
	same(t, whole.Bounds().Dy(), 2500)
	same(t, rowsOfColour([]image.Image{whole}, pureBlue), 100)

	again := c.OK("take_screenshot", args{"target": "#end", "saveAs": "shots/page.png"})
	same(t, filepath.Base(again.Str("path")), "page (2).png")
	photo := c.OK("take_screenshot", args{"target": "#end", "saveAs": "end.JPG"}).Str("path")
	same(t, strings.HasPrefix(content(t, photo), "\xff\xd8"), true)
	for _, refused := range []args{
		{"saveAs": "../page.png"}, {"saveAs": filepath.Join(t.TempDir(), "page.png")}, {"saveAs": "page.txt"},
		{"saveAs": "shots/"}, {"saveAs": "page.png", "format": "jpeg"}, {"saveAs": "page.jpg", "annotate": true},
	} {
		c.Fails("take_screenshot", refused, "invalid_argument", "not_started").Has("saveAs")
	}
}
