package tools_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestLongHeadedRunHighlightsTheNextElement(t *testing.T) {
	site := browsertest.NewSite(t)
	screen := t.TempDir()
	// Xvfb keeps its screen in a file that ends in four bytes a pixel: blue, green, red and one unused.
	orangePixels := func() (count int) {
		data, _ := os.ReadFile(filepath.Join(screen, "Xvfb_screen0"))
		for pixel := range slices.Chunk(data[len(data)-1920*1080*4:], 4) {
			if pixel[2] > 245 && pixel[1] > 170 && pixel[1] < 215 && pixel[0] > 120 && pixel[0] < 160 {
				count++
			}
		}
		return count
	}
	// Slow motion gives a busy machine time to draw the highlight before the click.
	c := toolstest.Start(t, toolstest.Command(t, []string{"DISPLAY=" + browsertest.Display(t, "-fbdir", screen)},
		"--headed", "--pace", "fast", "--caps", "debug", "--slow-mo", "3000"))
	answer := make(chan struct{})
	site.Handle("/slow", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-answer:
		case <-r.Context().Done():
		}
	})
	c.Go(site.Page("/", `<a href="/slow" style="display:block;width:300px;height:200px"></a>`))
	same(t, orangePixels() < 1000, true)
	// The highlight stays while the click waits for its page.
	clicking := begin(t.Context(), c.Client, "click", args{"target": "a"})
	browsertest.Eventually(t, "the highlight", func() bool { return orangePixels() > 300*200*9/10 })
	close(answer)
	clicking().Is("ok", true)
	browsertest.Eventually(t, "the highlight to go", func() bool { return orangePixels() < 1000 })
}
