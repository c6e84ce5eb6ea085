//go:build long

package tools_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestLongALinkedFileMayTakeLongerThanAPage(t *testing.T) {
	c, site := fresh(t)
	start := strings.Repeat("x", 4096)
	site.Handle("/slow.txt", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, start)
		_ = http.NewResponseController(w).Flush()
		after(35*time.Second, text("end"))(w, r)
	})
	c.Go(site.Page("/", `<a href=/slow.txt>Report</a>`))
	same(t, content(t, c.OK("save_asset", args{"target": "a"}).Str("path")), start+"end")
}
