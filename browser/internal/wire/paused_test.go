package wire

import (
	"strings"
	"testing"
)

func TestAPausedUploadArrivesWithoutItsBody(t *testing.T) {
	const (
		start = pausedStart + `,"params":{"request":{"headers":{"a":"b","postData":"c"}`
		end   = `,"initialPriority":"High"},"frameId":"F"}}`
	)
	for _, size := range []int{pausedHead + 100_000, 3 * pausedHead} {
		ours, browser := newPipes(t)
		ours.limit = 2 * pausedHead
		go func() {
			body := strings.Repeat("x", size) + `,\"initialPriority\":`
			event := start + `,"postData":"` + body + `","hasPostData":true` + end
			_, _ = browser.out.WriteString(event + "\x00next\x00")
		}()
		for _, want := range []string{start + end, "next"} {
			if got, err := ours.Read(); string(got) != want {
				t.Errorf("got %.200q and %v, want %q", got, err, want)
			}
		}
	}
}
