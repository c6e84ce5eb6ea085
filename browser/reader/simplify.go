package reader

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// simplifier copies a page into a tree of the few tags that Markdown has. The
// converter knows nothing of CSS or ARIA, and takes quadratic time over runs
// of spans, text nodes and merged cells; none of those reach it.
type simplifier struct {
	page *page
	into *html.Node
	text strings.Builder // It gathers the content of one text node.
	// lineOpen and breakDue track blocks inside a cell, where they become line breaks.
	lineOpen, breakDue bool
}

// scope is what a node inherits from those around it.
type scope struct {
	pre    bool
	inCell bool
	inLine bool // In a heading or a link, blocks become spaces.
}

func (p *page) simplify() *html.Node {
	root := element("body")
	s := simplifier{page: p, into: root}
	s.children(p.body, scope{pre: keepsWhiteSpace(p.body)})
	s.flush()
	return root
}

func (s *simplifier) flush() {
	if s.text.Len() > 0 {
		s.into.AppendChild(&html.Node{Type: html.TextNode, Data: s.text.String()})
		s.text.Reset()
	}
}

// startContent writes the line break that a block in a cell has left due.
func (s *simplifier) startContent() {
	if s.breakDue && s.lineOpen {
		s.flush()
		s.into.AppendChild(element("br"))
	}
	s.lineOpen = true
	s.breakDue = false
}

func (s *simplifier) write(text string) {
	if strings.TrimSpace(text) != "" {
		s.startContent()
	}
	s.text.WriteString(withoutMarkers(text))
}

// add appends n, with whatever fill writes as its content.
func (s *simplifier) add(n *html.Node, fill func()) {
	s.flush()
	parent := s.into
	parent.AppendChild(n)
	if fill == nil {
		return
	}
	s.into = n
	fill()
	s.flush()
	s.into = parent
	if n.LastChild != nil && n.LastChild.Type != html.TextNode {
		// This stops the converter from merging bold text or code across n's end.
		n.AppendChild(&html.Node{Type: html.TextNode})
	}
}

func (s *simplifier) wrap(name string, n *html.Node, sc scope, attrs ...html.Attribute) {
	s.add(element(name, attrs...), func() { s.children(n, sc) })
}

func (s *simplifier) children(n *html.Node, sc scope) {
	for c := range n.ChildNodes() {
		s.node(c, sc)
	}
}

func (s *simplifier) node(n *html.Node, sc scope) {
	sc.pre = sc.pre || keepsWhiteSpace(n)
	switch {
	case n.Type == html.TextNode && sc.pre && !sc.inCell && !sc.inLine:
		s.preserved(n.Data)
	case n.Type == html.TextNode:
		s.write(n.Data)
	case isUnrendered(n):
	case !isBlock(n) && tag(n) != "br":
		s.inline(n, sc)
	case sc.inLine:
		s.write(" ")
		s.inline(n, sc)
		s.write(" ")
	case sc.inCell:
		s.breakDue = true
		s.inline(n, sc)
		s.breakDue = true
	default:
		s.block(n, sc)
	}
}

var spaceKeeper = strings.NewReplacer("  ", keptSpace+keptSpace, "\t", string(keptTab))

// preserved writes text whose line breaks and runs of spaces count.
func (s *simplifier) preserved(text string) {
	for i, line := range strings.Split(withoutMarkers(text), "\n") {
		if i > 0 {
			s.add(element("br"), nil)
		}
		if indented, ok := strings.CutPrefix(line, " "); ok && s.text.Len() == 0 {
			s.text.WriteString(keptSpace)
			line = indented
		}
		s.text.WriteString(spaceKeeper.Replace(line))
	}
}

func (s *simplifier) block(n *html.Node, sc scope) {
	name := tag(n)
	switch {
	case name == "br" || name == "hr":
		s.add(element(name), nil)
	case name == "pre" || (name == "code" && sc.pre):
		s.codeBlock(n)
	case headingLevel(n) > 0:
		sc.inLine = true
		s.wrap("h"+strconv.Itoa(min(headingLevel(n), 6)), n, sc)
	case isDataTable(n):
		s.table(n, sc)
	default:
		s.container(n, sc)
	}
}

// container writes a block that holds other content: a list, a quote or a plain division.
func (s *simplifier) container(n *html.Node, sc scope) {
	name := tag(n)
	switch {
	case name == "ul" || name == "menu":
		s.wrap("ul", n, sc)
	case name == "ol":
		s.wrap(name, n, sc)
		numberItems(s.into.LastChild, n)
	case name == "li":
		s.wrap(name, n, sc, html.Attribute{Key: "value", Val: attr(n, "value")})
	case name == "blockquote":
		s.wrap(name, n, sc)
	case (tag(s.into) == "ul" || tag(s.into) == "ol") && firstTag(n, "li") != nil:
		s.children(n, sc) // It is a wrapper between a list and its items.
	default:
		s.add(element("div"), func() { s.inline(n, sc) })
	}
}

func (s *simplifier) inline(n *html.Node, sc scope) {
	if isBox(n) && tag(n) != "img" {
		s.write(" ")
		defer s.write(" ")
	}
	switch name := tag(n); name {
	case "a":
		s.link(n, sc)
	case "img":
		s.image(n)
	case "svg":
		s.write(iconName(n))
	case "input":
		if kind := inputType(n); kind == "checkbox" || kind == "radio" {
			s.write(iconName(n))
		}
		s.write(buttonText(n))
	case "code", "kbd", "samp", "tt", "pre":
		s.code(n, sc)
	case "b", "strong", "i", "em", "del", "s", "strike", "sup", "sub":
		switch {
		case n.FirstChild == nil: // It is an icon.
			s.write(attr(n, "aria-label"))
		case holdsBlocks(n): // Emphasis cannot span blocks.
			s.children(n, sc)
		default:
			s.startContent()
			s.wrap(name, n, sc)
		}
	default:
		s.children(n, sc)
	}
}

func holdsBlocks(n *html.Node) bool {
	for c := range n.Descendants() {
		if isBlock(c) {
			return true
		}
	}
	return false
}

// verbatim makes an attribute whose address the converter leaves as it is.
func verbatim(key, address string) html.Attribute {
	address = strings.ReplaceAll(oneLine(withoutMarkers(address)), "|", "%7C")
	return html.Attribute{Key: key, Val: verbatimURL + address}
}

func (s *simplifier) link(n *html.Node, sc scope) {
	address := s.page.address(attr(n, "href"))
	if address == "" {
		s.children(n, sc)
		return
	}
	sc.inLine = true
	s.startContent()
	s.add(element("a", verbatim("href", address)), func() {
		if firstTag(n, "img") == nil && strings.IndexFunc(oneLine(plainText(n)), isLegible) < 0 {
			s.write(label(n))
		} else {
			s.children(n, sc)
		}
	})
}

func (s *simplifier) image(n *html.Node) {
	alt := oneLine(withoutMarkers(iconName(n)))
	address := s.page.address(attr(n, "src"))
	if address == "" {
		s.write(" " + alt + " ")
		return
	}
	s.startContent()
	alt = strings.ReplaceAll(alt, "|", `\|`)
	s.add(element("img", verbatim("src", address), html.Attribute{Key: "alt", Val: alt}), nil)
}

func (s *simplifier) code(n *html.Node, sc scope) {
	var w textWriter
	w.children(n, true)
	raw := w.out.String()
	hasLines := firstTag(n, "pre") != nil || sc.pre && strings.Contains(strings.TrimSpace(raw), "\n")
	if hasLines && !sc.inCell && !sc.inLine {
		s.codeBlock(n)
		return
	}
	text := oneLine(raw)
	if text == "" {
		s.write(raw)
		return
	}
	if sc.inCell {
		text = strings.ReplaceAll(text, "|", `\|`)
	}
	if strings.TrimLeft(raw, " \t\n") != raw {
		s.write(" ")
	}
	s.startContent()
	fill := func() { s.add(element("code"), func() { s.write(text) }) }
	var address string
	if a := firstTag(n, "a"); a != nil && !sc.inLine && label(a) == oneLine(raw) {
		address = s.page.address(attr(a, "href"))
	}
	if address != "" {
		s.add(element("a", verbatim("href", address)), fill)
	} else {
		fill()
	}
	if strings.TrimRight(raw, " \t\n") != raw {
		s.write(" ")
	}
}

func (s *simplifier) codeBlock(n *html.Node) {
	var w textWriter
	w.children(n, true)
	language := html.Attribute{Key: "class", Val: "language-" + codeLanguage(n)}
	s.add(element("pre", language), func() { s.write(w.out.String()) })
}

// codeLanguage reads the class that common highlighters put on a code block,
// on the code inside it or on a wrapper close around it.
func codeLanguage(block *html.Node) string {
	places := []*html.Node{cmp.Or(firstTag(block, "code"), block)}
	for n := block; n != nil && tag(n) != "body" && len(places) < 4; n = n.Parent {
		places = append(places, n)
	}
	for _, n := range places {
		for class := range strings.FieldsSeq(attr(n, "class")) {
			for _, prefix := range []string{"language-", "lang-", "highlight-source-", "highlight-"} {
				name, ok := strings.CutPrefix(class, prefix)
				if ok && name != "default" && name != "none" && !strings.ContainsAny(name, "`<") {
					return withoutMarkers(name)
				}
			}
		}
	}
	return ""
}

// table writes n as a plain grid. A table with no cells, or with too many, is
// written block by block.
func (s *simplifier) table(n *html.Node, sc scope) {
	g, err := s.page.grid(n)
	if err != nil || len(g.head)+len(g.body) == 0 {
		s.container(n, sc)
		return
	}
	if tag(n) != "table" {
		s.besideRows(n)
	} else if caption := s.page.caption(n); caption != "" {
		s.add(element("p"), func() { s.write(caption) })
	}
	s.add(element("table"), func() {
		if len(g.head) == 1 {
			s.row("th", g.head[0])
		} else if len(g.head) > 1 {
			var joined []slot
			for _, text := range g.headers() {
				joined = append(joined, slot{text: text})
			}
			s.row("th", joined)
		}
		for _, row := range g.body {
			s.row("td", row)
		}
	})
}

// besideRows writes what an ARIA grid holds outside its rows, such as a pager.
func (s *simplifier) besideRows(n *html.Node) {
	for c := range n.ChildNodes() {
		switch {
		case isRow(c):
		case len(tableRows(c)) > 0:
			s.besideRows(c)
		default:
			s.node(c, scope{})
		}
	}
}

func (s *simplifier) row(cellTag string, slots []slot) {
	s.add(element("tr"), func() {
		for _, cell := range slots {
			s.add(element(cellTag), func() {
				s.lineOpen = false
				s.breakDue = false
				if cell.node != nil {
					s.children(cell.node, scope{inCell: true})
				}
				if !s.lineOpen {
					s.write(cell.text)
				}
				s.breakDue = false
			})
		}
	})
}
