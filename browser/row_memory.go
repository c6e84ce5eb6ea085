package browser

import (
	"cmp"
	"slices"
)

// sighting is something by which a row is known again. A part that is left out does not count.
type sighting struct {
	document  string
	node, top int
	values    digest
	text      int32
}

// rowMemory is shown a list view by view, and tells which rows are new. Two rows may have equal values, and one row's
// values may change, so it goes by elements, places and whole views too.
type rowMemory struct {
	scrolls bool
	// given holds each row so far, as last seen.
	given []content
	// slots holds the place in given of the row that each element showed last.
	slots map[sighting]int
	seen  map[sighting]bool
}

func newRowMemory(scrolls bool) rowMemory {
	return rowMemory{scrolls: scrolls, slots: map[sighting]int{}, seen: map[sighting]bool{}}
}

// placedRow is a row with its place among all rows. An earlier row's place says that this is its new state.
type placedRow struct {
	row
	at int
}

// news returns the rows of a view that are new or, in a scrolled list, have changed.
func (m *rowMemory) news(document string, view []row) (news []placedRow) {
	slotOf := func(r row) sighting { return sighting{document: document, node: r.Node} }
	if m.scrolls {
		slotOf = func(r row) sighting { return sighting{document: document, node: r.Node, top: r.Top} }
		view = slices.DeleteFunc(view, func(r row) bool {
			_, emptied := m.slots[slotOf(r)]
			return r.isBlank() || (emptied && !r.hasValues())
		})
		// A virtual list reuses its elements in any order.
		slices.SortStableFunc(view, func(a, b row) int { return cmp.Compare(a.Top, b.Top) })
	}
	shown, values, slots := make([]content, len(view)), make([]digest, len(view)), make([]sighting, len(view))
	for i, r := range view {
		shown[i], slots[i] = r.content(), slotOf(r)
		values[i] = shown[i].values
	}
	places := m.keptPlaces(slots, shown)
	if places == nil {
		places = m.redrawnPlaces(shown)
	}
	whole := sighting{values: digestOf(values)}
	// While its first row stays in place, a list is not recycling its elements, and its rows may grow and move.
	anchored := len(view) > 0 && len(view) >= len(m.given) && m.holdsFirst(slots[0])
	var sightings []sighting
	for i, r := range view {
		signs := []sighting{whole}
		if m.scrolls {
			element := sighting{document: document, node: r.Node, values: values[i]}
			withText := element
			withText.text = r.Text
			signs, sightings = []sighting{withText, {top: r.Top, values: values[i]}}, append(sightings, element)
			if anchored {
				signs = append(signs, element)
			}
		}
		sightings = append(sightings, signs...)
		switch at, known := places[i]; {
		case known:
			if m.scrolls && m.given[at].values != values[i] {
				news = append(news, placedRow{r, at})
			}
			m.slots[slots[i]], m.given[at] = at, shown[i]
		case !slices.ContainsFunc(signs, func(s sighting) bool { return m.seen[s] }):
			m.slots[slots[i]] = len(m.given)
			news, m.given = append(news, placedRow{r, len(m.given)}), append(m.given, shown[i])
		}
	}
	for _, s := range sightings {
		m.seen[s] = true
	}
	return news
}

func (m *rowMemory) holdsFirst(slot sighting) bool {
	at, kept := m.slots[slot]
	return kept && at == 0
}

// keptPlaces returns, by index in the view, the places of earlier rows that are still in their elements. It is nil
// if the list has put other rows in most of those.
func (m *rowMemory) keptPlaces(slots []sighting, shown []content) map[int]int {
	places := map[int]int{}
	for i, slot := range slots {
		if at, kept := m.slots[slot]; kept {
			places[i] = at
		}
	}
	// A page that has turned within its old elements may differ only in text that no field reads.
	byValues, unchanged := m.scrolls || len(places) < len(slots), 0
	for i, at := range places {
		if m.given[at] == shown[i] || (byValues && m.given[at].values == shown[i].values) {
			unchanged++
		}
	}
	if 2*unchanged <= len(places) {
		return nil
	}
	return places
}

// redrawnPlaces is keptPlaces for a view that has drawn the rows so far anew, a few of them changed. It is nil for any
// other view.
func (m *rowMemory) redrawnPlaces(shown []content) map[int]int {
	if len(shown) < len(m.given) {
		return nil
	}
	places, unclaimed := map[int]int{}, map[content][]int{}
	if len(shown) > len(m.given) && slices.EqualFunc(shown[:len(m.given)], m.given, func(a, b content) bool { return a.values == b.values }) {
		for i := range m.given {
			places[i] = i
		}
		return places
	}
	for at, given := range m.given {
		unclaimed[given] = append(unclaimed[given], at)
	}
	for i, now := range shown {
		if earlier := unclaimed[now]; len(earlier) > 0 {
			places[i], unclaimed[now] = earlier[0], earlier[1:]
		}
	}
	// Pages that merely share pinned rows are no one list, and nor are views of rows that all read the same.
	if 4*len(places) < 3*len(m.given) || len(places) == len(shown) {
		return nil
	}
	// A changed row stands where a lost one stood, before the same row.
	for i := len(m.given) - 2; i >= 0; i-- {
		if _, known := places[i]; !known && places[i+1] == i+1 && slices.Contains(unclaimed[m.given[i]], i) {
			places[i] = i
		}
	}
	if len(places) < len(m.given) {
		return nil
	}
	return places
}
