package browser

import (
	"strings"
	"unicode"
)

// endpoints tells the requests that a list depends on from those, such as a tracker's, that fail on every page.
type endpoints map[string]*endpoint

type endpoint struct {
	worked, failedHarmlessly, suspect bool
}

// at takes addresses that differ in their query or their numbers for one endpoint.
func (e endpoints) at(address string) *endpoint {
	key := strings.Join(strings.FieldsFunc(withoutQuery(Clip(address, maxPendingAddress)), unicode.IsDigit), "0")
	if e[key] == nil {
		e[key] = &endpoint{}
	}
	return e[key]
}

// endpointsOfLoad starts with what failed as the page loaded, since it has its rows all the same.
func (p *Page) endpointsOfLoad() endpoints {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	e, load := endpoints{}, p.main.doc.request
	for _, r := range p.recent {
		if info := r.info(); load != nil && r.index > load.index && !r.afterInput && (info.Failed() || info.Pending) {
			e.at(r.url).failedHarmlessly = true
		}
	}
	return e
}

// note records the trouble of a page, which is whole if it came out full and leads on.
func (e endpoints) note(troubled []string, whole bool, log []RequestInfo) {
	for _, address := range troubled {
		at := e.at(address)
		at.failedHarmlessly, at.suspect = at.failedHarmlessly || whole, at.suspect || !whole
	}
	for _, r := range log {
		if r.Status != 0 && !r.Failed() && (r.Type == "fetch" || r.Type == "xhr") {
			e.at(r.URL).worked = true
		}
	}
}

// mayHaveCostRows says whether a page that was not whole had trouble with more than what never works.
func (e endpoints) mayHaveCostRows() bool {
	for _, at := range e {
		if at.suspect && (at.worked || !at.failedHarmlessly) {
			return true
		}
	}
	return false
}
