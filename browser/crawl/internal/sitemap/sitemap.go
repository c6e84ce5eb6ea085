// Package sitemap reads the files of the sitemap protocol: XML lists and indexes, feeds and plain text, with or without
// gzip.
package sitemap

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// These are the protocol's limits for one file. The size is that after unpacking.
const (
	MaxEntries = 50_000
	MaxBytes   = 50 << 20
)

// maxNesting is far deeper than the elements of any sitemap go.
const maxNesting = 32

var (
	// ErrNotASitemap is the error for a file of another kind, such as a web page.
	ErrNotASitemap = errors.New("it is not a sitemap")

	errTooMany  = errors.New("it has more than the 50,000 entries that a sitemap may have, and the rest was not read")
	errTooLarge = errors.New("it is larger than the 50 MB that a sitemap may have, and the rest was not read")
)

// Entry is an address as a sitemap spells it, which need not be valid.
type Entry struct {
	Address string
	Line    int
}

// File is what a sitemap lists: pages or, if it is an index, other sitemaps.
type File struct {
	Entries []Entry
	IsIndex bool
}

// IsGzip says whether a file that starts with these bytes is packed.
func IsGzip(start []byte) bool { return bytes.HasPrefix(start, []byte{0x1f, 0x8b}) }

// Read reads a sitemap. With an error, the File holds the entries that came before it.
func Read(r io.Reader) (File, error) {
	raw := bufio.NewReader(r)
	r = raw
	// An error comes again when the file is read.
	if start, _ := raw.Peek(2); IsGzip(start) {
		unpacked, err := gzip.NewReader(raw)
		if err != nil {
			return File{}, fmt.Errorf("its gzip is damaged: %w", err)
		}
		r = unpacked
	}
	limited := &io.LimitedReader{R: r, N: MaxBytes + 1}
	text := bufio.NewReader(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	var file File
	var err error
	if start, _ := text.Peek(text.Size()); bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) {
		err = file.readXML(text)
	} else {
		err = file.readLines(text, limited)
	}
	if limited.N == 0 {
		err = errTooLarge
	}
	return file, err
}

func (f *File) add(address string, line int) error {
	if len(f.Entries) == MaxEntries {
		return errTooMany
	}
	f.Entries = append(f.Entries, Entry{Address: strings.TrimSpace(address), Line: line})
	return nil
}

func (f *File) readLines(text *bufio.Reader, limited *io.LimitedReader) error {
	for number := 1; ; number++ {
		line, err := text.ReadString('\n')
		isLast := errors.Is(err, io.EOF)
		if (err != nil && !isLast) || (isLast && limited.N == 0) {
			// Half an address is another address, so the line is left out.
			return fmt.Errorf("it breaks off: %w", err)
		}
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			if len(f.Entries) == 0 && !strings.HasPrefix(strings.ToLower(line), "http") {
				return ErrNotASitemap
			}
			if err := f.add(line, number); err != nil {
				return err
			}
		}
		if isLast {
			return nil
		}
	}
}

// addressPaths gives, for each root element, the elements that lead from it to an address.
var addressPaths = map[string]string{
	"urlset":       "urlset/url/loc",
	"sitemapindex": "sitemapindex/sitemap/loc",
	"rss":          "rss/channel/item/link",
	"feed":         "feed/entry/link",
}

func (f *File) readXML(text io.Reader) error {
	decoder := xml.NewDecoder(text)
	// Many sitemaps have a bare & in an address.
	decoder.Strict = false
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return input, nil // Its byte order mark has had it decoded.
		}
		return charset.NewReaderLabel(label, input)
	}
	root, err := nextChild(decoder)
	if root == nil || addressPaths[root.Name.Local] == "" {
		return ErrNotASitemap
	}
	f.IsIndex = root.Name.Local == "sitemapindex"
	if err == nil {
		err = f.readChildren(decoder, root.Name, strings.Split(addressPaths[root.Name.Local], "/")[1:])
	}
	if err != nil && !errors.Is(err, errTooMany) {
		return fmt.Errorf("it breaks off or is damaged: %w", err)
	}
	return err
}

// nextChild returns the next element within the current one, or nil at its end.
func nextChild(decoder *xml.Decoder) (*xml.StartElement, error) {
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			return &token, nil
		case xml.EndElement:
			return nil, nil
		}
	}
}

// readChildren adds the addresses that path leads to from the current element.
func (f *File) readChildren(decoder *xml.Decoder, parent xml.Name, path []string) error {
	for {
		child, err := nextChild(decoder)
		if child == nil {
			return err
		}
		// The loc of an image or a video is in another namespace. Some generators put entries in none.
		isOurs := child.Name.Space == parent.Space || child.Name.Space == "" || len(path) > 1
		switch {
		case child.Name.Local != path[0] || !isOurs:
			err = skip(decoder, maxNesting)
		case len(path) > 1:
			err = f.readChildren(decoder, child.Name, path[1:])
		default:
			err = f.readAddress(decoder, child)
		}
		if err != nil {
			return err
		}
	}
}

// skip passes over the current element. The decoder keeps each open element in memory, so their depth is bounded.
func skip(decoder *xml.Decoder, depth int) error {
	if depth == 0 {
		return errors.New("its elements are nested too deeply")
	}
	for {
		child, err := nextChild(decoder)
		if child == nil {
			return err
		}
		if err := skip(decoder, depth-1); err != nil {
			return err
		}
	}
}

func (f *File) readAddress(decoder *xml.Decoder, start *xml.StartElement) error {
	var element struct {
		Text string `xml:",chardata"`
		// An Atom feed has these.
		Href string `xml:"href,attr"`
		Rel  string `xml:"rel,attr"`
	}
	line, _ := decoder.InputPos()
	if err := decoder.DecodeElement(&element, start); err != nil {
		return err
	}
	if element.Rel != "" && element.Rel != "alternate" {
		return nil
	}
	return f.add(element.Href+element.Text, line)
}
