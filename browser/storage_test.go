package browser

import (
	"fmt"
	"testing"
)

func TestAStateSaysThatEarlierSitesAreLeftOut(t *testing.T) {
	o := newOffline(t, Config{})
	visit := func(site int) StorageState {
		o.b.update(func() { o.noteOriginLocked(fmt.Sprintf("https://site%d.test/", site)) })
		return locked(o.b, o.emptyStateLocked)
	}
	for site := range maxOrigins {
		if state := visit(site); state.NotCarried != nil {
			t.Fatalf("after %d sites the state lacks %q", site+1, state.NotCarried)
		}
	}
	if state := visit(maxOrigins); len(state.Origins) != maxOrigins || len(state.NotCarried) != 1 {
		t.Errorf("the state has %d sites, and says that it lacks %q", len(state.Origins), state.NotCarried)
	}
}
