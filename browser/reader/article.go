package reader

import (
	"slices"
	"strconv"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
)

const (
	// minArticleBytes is the length under which readability's answer is a guess.
	minArticleBytes = 500
	leafMarker      = "data-leaf"
)

// keepArticle removes everything but the article from the body. Readability
// only chooses, on a copy: its own output renames headings, flattens ARIA
// grids and drops the wrappers that name a code block's language.
func (p *page) keepArticle() {
	main := soleElement(p.body, func(n *html.Node) bool { return tag(n) == "main" || role(n) == "main" })
	chosen := articleLeaves(p.body)
	if main != nil {
		inMain := slices.DeleteFunc(slices.Clone(chosen), func(n *html.Node) bool { return !isInside(n, main) })
		if textBytes(inMain) >= minArticleBytes || textBytes(inMain) == textBytes(chosen) {
			chosen = inMain
		}
	}
	if textBytes(chosen) < minArticleBytes {
		if main == nil {
			main = soleElement(p.body, func(n *html.Node) bool { return tag(n) == "article" })
		}
		if main != nil && label(main) != "" {
			main.Parent.RemoveChild(main)
			p.body = element("body")
			p.body.AppendChild(main)
		}
		return
	}
	keep := map[*html.Node]bool{}
	for _, leaf := range chosen {
		keepWithAncestors(keep, leaf)
	}
	keepTitle(p.body, keep, chosen[0])
	prune(p.body, keep)
}

func soleElement(root *html.Node, matches func(*html.Node) bool) *html.Node {
	var found []*html.Node
	walk(root, func(n *html.Node) bool {
		if matches(n) {
			found = append(found, n)
		}
		return !matches(n)
	})
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

func isInside(n, ancestor *html.Node) bool {
	for n != nil && n != ancestor {
		n = n.Parent
	}
	return n != nil
}

func textBytes(leaves []*html.Node) (total int) {
	for _, n := range leaves {
		if n.Type == html.TextNode {
			total += len(strings.TrimSpace(n.Data))
		}
	}
	return total
}

// isLeaf reports whether n is a piece of content: some text, or an image.
func isLeaf(n *html.Node) bool {
	return tag(n) == "img" || n.Type == html.TextNode && strings.TrimSpace(n.Data) != ""
}

// articleLeaves lists the leaves of body that readability takes for the article.
func articleLeaves(body *html.Node) []*html.Node {
	var leaves []*html.Node
	var numberedCopy func(n *html.Node) *html.Node
	numberedCopy = func(n *html.Node) *html.Node {
		c := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data}
		if isLeaf(n) {
			c.Attr = []html.Attribute{{Key: leafMarker, Val: strconv.Itoa(len(leaves))}}
			leaves = append(leaves, n)
		}
		for _, a := range n.Attr {
			if a.Key != leafMarker {
				c.Attr = append(c.Attr, a)
			}
		}
		for child := range n.ChildNodes() {
			c.AppendChild(numberedCopy(child))
		}
		return c
	}
	doc := &html.Node{Type: html.DocumentNode}
	doc.AppendChild(element("html"))
	doc.FirstChild.AppendChild(numberedCopy(body))

	parser := readability.NewParser()
	article, err := parser.ParseAndMutate(doc, nil)
	if err != nil || article.Node == nil {
		return nil
	}
	var chosen []*html.Node
	for n := range article.Node.Descendants() {
		if i := intAttr(n, -1, leafMarker); i >= 0 {
			chosen = append(chosen, leaves[i])
		}
	}
	return chosen
}

func keepWithAncestors(keep map[*html.Node]bool, n *html.Node) {
	for ; n != nil && !keep[n]; n = n.Parent {
		keep[n] = true
	}
}

// keepTitle adds the last h1 above the article, unless the article has its own.
func keepTitle(body *html.Node, keep map[*html.Node]bool, firstLeaf *html.Node) {
	var title *html.Node
	above := true
	for n := range body.Descendants() {
		above = above && n != firstLeaf
		if tag(n) == "h1" && keep[n] {
			return
		}
		if tag(n) == "h1" && above {
			title = n
		}
	}
	keepWithAncestors(keep, title)
}

// prune removes the content that is not kept. A paragraph, heading, code block
// or data table is kept whole, so that no sentence or row has holes.
func prune(parent *html.Node, keep map[*html.Node]bool) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		switch {
		case keep[n] && (tag(n) == "p" || tag(n) == "pre" || headingLevel(n) > 0 || isDataTable(n)):
		case keep[n]:
			prune(n, keep)
		case isLeaf(n) || n.FirstChild != nil:
			// A space stands in, so that the neighbours do not run together.
			parent.InsertBefore(&html.Node{Type: html.TextNode, Data: " "}, n)
			parent.RemoveChild(n)
		}
	}
}
