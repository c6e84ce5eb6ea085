package reader

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/clip"
)

// jsonItem is the smallest thing that a part holds: a link, a heading, a table
// row or a metadata value.
type jsonItem struct {
	offset int // Its place in the whole result serves as the cursor.
	text   string
	group  *jsonGroup // It is nil at the top level.
	index  int        // It counts within the group.
}

// jsonGroup is a table or a metadata collection, which every part that holds
// some of its items opens and closes again.
type jsonGroup struct {
	open, close string
	isTable     bool
}

// opening is what comes before the item when it is its group's first in a part.
func (it jsonItem) opening() string {
	switch {
	case it.group == nil:
		return ""
	case it.group.isTable && it.index > 0:
		return it.group.open + `"firstRow":` + strconv.Itoa(it.index) + `,"rows":[`
	case it.group.isTable:
		return it.group.open + `"rows":[`
	}
	return it.group.open
}

func (g *jsonGroup) closing() string {
	if g == nil {
		return ""
	}
	return g.close
}

var errPartFull = errors.New("the part is full")

// jsonPager reads a whole result item by item, and copies those from the
// cursor on until the part is full.
type jsonPager struct {
	whole          string
	dec            *json.Decoder
	from, maxChars int

	part  strings.Builder
	used  int // It counts UTF-16 code units, the outer brackets included.
	count int
	group *jsonGroup
	next  int
}

func splitJSON(whole string, f Format, from, maxChars int) (part string, next int, err error) {
	head := `{"` + string(f) + `":[`
	tail := "]}"
	if f == formatMetadata {
		head, tail = "{", "}"
	}
	if !strings.HasPrefix(whole, head) {
		return "", 0, fmt.Errorf("the result is not in the %s format: read it again from the start", f)
	}
	p := jsonPager{
		whole: whole, dec: json.NewDecoder(strings.NewReader(whole)),
		from: from, maxChars: maxChars, used: len(head) + len(tail),
	}
	switch f {
	case formatMetadata:
		err = p.within(1, p.metadataField)
	case formatTables:
		err = p.within(3, p.table)
	default:
		err = p.within(3, func() error { return p.item(nil, 0, false) })
	}
	switch {
	case err != nil && !errors.Is(err, errPartFull):
		return "", 0, err
	case p.count == 0 && from > 0:
		return "", 0, errBadCursor
	case p.count == 0:
		return "", 0, tooSmall("the empty result", maxChars, clip.Length(whole))
	}
	return head + p.part.String() + p.group.closing() + tail, p.next, nil
}

// offset is where the next token starts.
func (p *jsonPager) offset() int {
	rest := p.whole[p.dec.InputOffset():]
	return len(p.whole) - len(strings.TrimLeft(rest, ",: \n"))
}

func (p *jsonPager) since(start int) string { return p.whole[start:p.dec.InputOffset()] }

func (p *jsonPager) skipTokens(n int) error {
	for range n {
		if _, err := p.dec.Token(); err != nil {
			return err
		}
	}
	return nil
}

// skipMember passes over a value, and over its key if it has one.
func (p *jsonPager) skipMember(keyed bool) error {
	if keyed {
		if err := p.skipTokens(1); err != nil {
			return err
		}
	}
	return p.dec.Decode(new(json.RawMessage))
}

// within enters a list or object after so many tokens, calls member for each
// thing in it, and leaves it.
func (p *jsonPager) within(tokens int, member func() error) error {
	if err := p.skipTokens(tokens); err != nil {
		return err
	}
	for p.dec.More() {
		if err := member(); err != nil {
			return err
		}
	}
	return p.skipTokens(1)
}

func (p *jsonPager) item(group *jsonGroup, index int, keyed bool) error {
	start := p.offset()
	if err := p.skipMember(keyed); err != nil {
		return err
	}
	return p.add(jsonItem{offset: start, text: p.since(start), group: group, index: index})
}

// members adds what is in the list or object that follows so many tokens, and
// returns how many things that was.
func (p *jsonPager) members(tokens int, group *jsonGroup, keyed bool) (count int, err error) {
	err = p.within(tokens, func() error {
		count++
		return p.item(group, count-1, keyed)
	})
	return count, err
}

func (p *jsonPager) table() error {
	start := p.offset()
	// A table opens with a brace, its caption and its headers.
	if err := p.skipTokens(1); err != nil {
		return err
	}
	for range 2 {
		if err := p.skipMember(true); err != nil {
			return err
		}
	}
	rows, err := p.members(2, &jsonGroup{open: p.since(start) + ",", close: "]}", isTable: true}, false)
	if err != nil {
		return err
	}
	if err := p.skipTokens(1); err != nil {
		return err
	}
	if rows > 0 {
		return nil
	}
	return p.add(jsonItem{offset: start, text: p.since(start)})
}

func (p *jsonPager) metadataField() error {
	start := p.offset()
	if err := p.skipTokens(1); err != nil {
		return err
	}
	var count int
	var err error
	switch value := p.offset(); {
	case strings.HasPrefix(p.whole[value:], "{"):
		count, err = p.members(1, &jsonGroup{open: p.whole[start : value+1], close: "}"}, true)
	case strings.HasPrefix(p.whole[value:], "["):
		count, err = p.members(1, &jsonGroup{open: p.whole[start : value+1], close: "]"}, false)
	default:
		err = p.skipMember(false)
	}
	if err != nil || count > 0 {
		return err
	}
	return p.add(jsonItem{offset: start, text: p.since(start)})
}

// add copies an item into the part, unless it lies before the cursor.
func (p *jsonPager) add(it jsonItem) error {
	if it.offset < p.from {
		return nil
	}
	var text string
	switch {
	case p.count == 0 && p.from > 0 && it.offset != p.from:
		return errBadCursor
	case p.count == 0:
		text = it.opening() + it.text
	case it.group == p.group:
		text = "," + it.text
	default:
		text = p.group.closing() + "," + it.opening() + it.text
	}
	used := p.used + clip.Length(text)
	if needed := used + len(it.group.closing()); needed > p.maxChars {
		if p.count == 0 {
			return tooSmall("the next item", p.maxChars, needed)
		}
		p.next = it.offset
		return errPartFull
	}
	p.part.WriteString(text)
	p.used = used
	p.group = it.group
	p.count++
	return nil
}
