package browser

import (
	"testing"
	"time"
)

// A tab that is put down to an earlier click in a user's tab would pass for the user's own, and get no guard.
func TestANewTabBelongsToTheLatestClick(t *testing.T) {
	const address = "https://example.com/"
	clickedAt := func(moment time.Time) *Page {
		p := &Page{}
		p.linkInNewTab.url = address
		p.linkInNewTab.clicked = moment
		return p
	}
	// Clicks that lie ahead can't lapse while a slow machine runs the test.
	earlier, later := clickedAt(time.Now().Add(time.Hour)), clickedAt(time.Now().Add(2*time.Hour))
	for _, pages := range [][]*Page{{earlier, later}, {later, earlier}} {
		in := &instance{pages: pages}
		if in.clickerLocked(address) != later {
			t.Error("the tab was put down to the earlier click")
		}
	}
	in := &instance{pages: []*Page{clickedAt(time.Now().Add(-2 * newTabWait))}}
	if in.clickerLocked(address) != nil {
		t.Error("the tab was put down to a click of long ago")
	}
}
