package extract

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
)

// Row is one match of a recipe, with its element's number and its position in whatever scrolls it.
type Row struct {
	Node, Top int
	// Text is a hash of all its text, and 0 if it has none.
	Text     int32
	OnScreen bool
	Values   []any
	// DecimalMark is that of the row's language. It is empty if the page names none, or no field is a number.
	DecimalMark string
}

func isEmpty(value any) bool {
	list, isList := value.([]any)
	return value == nil || value == "" || (isList && len(list) == 0)
}

func (r Row) hasValues() bool {
	return slices.ContainsFunc(r.Values, func(value any) bool { return !isEmpty(value) })
}

func (r Row) isBlank() bool { return r.Text == 0 && !r.hasValues() }

// hasPlaceholders says whether a view seems to be loading: a feed shows a blank row, or a page ends with a blank or a
// repeated one.
func hasPlaceholders(view []Row, scrolls bool) bool {
	if scrolls || len(view) == 0 {
		return slices.ContainsFunc(view, func(r Row) bool { return r.OnScreen && r.isBlank() })
	}
	last := view[len(view)-1]
	return last.isBlank() || (len(view) > 1 && view[len(view)-2].content() == last.content())
}

// content is all that a row showed.
type content struct {
	values digest
	text   int32
}

func (r Row) content() content { return content{values: digestOf(r.Values), text: r.Text} }

// digest stands for a row's values, or for those of a whole view.
type digest [16]byte

func digestOf(value any) digest {
	encoded, _ := json.Marshal(value)
	sum := sha256.Sum256(encoded)
	return digest(sum[:])
}
