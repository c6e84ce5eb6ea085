package browser

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"slices"
)

// row is one match of a recipe, with its element's number and its place in whatever scrolls it.
type row struct {
	Node, Top int
	Values    []any
}

// digest stands for a row's values, or for those of a whole view.
type digest [16]byte

func digestOf(value any) digest {
	encoded, _ := json.Marshal(value)
	sum := sha256.Sum256(encoded)
	return digest(sum[:])
}

// sighting is something by which a row is known again. A part that is left out does not count.
type sighting struct {
	document  string
	node, top int
	values    digest
}

// rowMemory is shown a list view by view, and tells which rows are new. Two rows may have equal values, and one row's
// values may change, so it goes by elements, places and whole views too.
type rowMemory struct {
	scrolls bool
	// given holds the values of each row so far, as last seen.
	given []digest
	// slots holds the place in given of the row that each element showed last.
	slots map[sighting]int
	seen  map[sighting]bool
}

// placedRow is a row with its place among all rows. An earlier row's place says that this is its new state.
type placedRow struct {
	row
	at int
}

// news returns the rows of a view that are new or, in a scrolled list, have changed.
func (m *rowMemory) news(document string, view []row) (news []placedRow) {
	if m.scrolls {
		// A virtual list reuses its elements in any order.
		slices.SortStableFunc(view, func(a, b row) int { return cmp.Compare(a.Top, b.Top) })
	}
	values, slots := make([]digest, len(view)), make([]sighting, len(view))
	for i, r := range view {
		values[i], slots[i] = digestOf(r.Values), sighting{document: document, node: r.Node}
		if m.scrolls {
			slots[i].top = r.Top
		}
	}
	sameList, whole := m.mostlyUnchanged(slots, values), sighting{values: digestOf(values)}
	// A view that begins with all the rows so far is a longer list, even if it was drawn anew.
	longer, earlier := len(view) > len(m.given) && slices.Equal(values[:len(m.given)], m.given), len(m.given)
	var sightings []sighting
	for i, r := range view {
		signs := []sighting{whole}
		if m.scrolls {
			signs = []sighting{{document: document, node: r.Node, values: values[i]}, {top: r.Top, values: values[i]}}
		}
		sightings = append(sightings, signs...)
		switch at, kept := m.slots[slots[i]]; {
		case kept && sameList:
			if m.scrolls && m.given[at] != values[i] {
				news = append(news, placedRow{r, at})
			}
			m.given[at] = values[i]
		case longer && i < earlier:
			m.slots[slots[i]] = i
		case !slices.ContainsFunc(signs, func(s sighting) bool { return m.seen[s] }):
			m.slots[slots[i]] = len(m.given)
			news, m.given = append(news, placedRow{r, len(m.given)}), append(m.given, values[i])
		}
	}
	for _, s := range sightings {
		m.seen[s] = true
	}
	return news
}

// mostlyUnchanged tells a list in which a few rows have changed from one that has put other rows in its elements.
func (m *rowMemory) mostlyUnchanged(slots []sighting, values []digest) bool {
	balance := 0
	for i, slot := range slots {
		if at, kept := m.slots[slot]; kept && m.given[at] == values[i] {
			balance++
		} else if kept {
			balance--
		}
	}
	return balance > 0
}
