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

// sighting is a row's values in one element of one document, or at one place.
type sighting struct {
	document  string
	node, top int
	values    digest
}

// rowMemory is shown a list view by view, and picks out the rows that are new. Two rows may have equal values, so
// values alone never decide: a paged list is compared by whole views, and a scrolled one by sightings.
type rowMemory struct {
	scrolls bool
	given   []digest
	seen    map[sighting]bool
}

func (m *rowMemory) fresh(document string, view []row) (fresh []row) {
	if m.scrolls {
		// A virtual list reuses its elements in any order.
		slices.SortStableFunc(view, func(a, b row) int { return cmp.Compare(a.Top, b.Top) })
	}
	digests := make([]digest, len(view))
	for i, r := range view {
		digests[i] = digestOf(r.Values)
	}
	// A view that begins with all the rows so far is a longer list, even if it was drawn anew.
	first := 0
	if len(view) > len(m.given) && slices.Equal(digests[:len(m.given)], m.given) {
		first = len(m.given)
	}
	var sightings []sighting
	whole := sighting{values: digestOf(digests)}
	for i, r := range view {
		signs := []sighting{whole}
		if m.scrolls {
			signs = []sighting{{document: document, node: r.Node, values: digests[i]}, {top: r.Top, values: digests[i]}}
		}
		sightings = append(sightings, signs...)
		if i >= first && !slices.ContainsFunc(signs, func(s sighting) bool { return m.seen[s] }) {
			fresh, m.given = append(fresh, r), append(m.given, digests[i])
		}
	}
	for _, s := range sightings {
		m.seen[s] = true
	}
	return fresh
}
