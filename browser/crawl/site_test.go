package crawl

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
)

const home = "http://a.test"

// site is a web by path. A page that it lacks answers 404, and files are served as robots.txt is.
type site struct {
	pages map[string]Page
	files map[string]string
}

// page has a text, and links to paths.
func page(text string, paths ...string) Page {
	p := Page{Status: 200, Content: text}
	for _, path := range paths {
		p.Links = append(p.Links, home+path)
	}
	return p
}

func (s site) web() *web {
	return &web{
		page: func(url string, _ int) (Page, error) {
			p, known := s.pages[strings.TrimPrefix(url, home)]
			if !known {
				p.Status = 404
			}
			if p.FinalURL == "" {
				p.FinalURL = url
			}
			return p, nil
		},
		robots: func(url string, _ int) (int, string, error) {
			body, known := s.files[strings.TrimPrefix(url, home)]
			switch {
			case !known:
				return 404, "", nil
			case body == "down":
				return 503, "", nil
			}
			return 200, body, nil
		},
	}
}

func at(paths ...string) (urls []string) {
	for _, path := range paths {
		urls = append(urls, home+path)
	}
	return urls
}

func reported(t *testing.T, f Fetcher, o Options, paths ...string) (report Report) {
	t.Helper()
	o.Report = func(r Report) { report = r }
	mustRun(t, f, o, at(paths...)...)
	return report
}

// byPath returns the records of a file of JSON lines, and fails on a repeated one.
func byPath(t *testing.T, output string) map[string]record {
	t.Helper()
	records := map[string]record{}
	for line := range strings.Lines(expect.Read(t, output)) {
		var rec record
		expect.NoError(t, json.Unmarshal([]byte(line), &rec))
		path := strings.TrimPrefix(rec.URL, home)
		if _, twice := records[path]; twice {
			t.Fatalf("%s has two records", path)
		}
		records[path] = rec
	}
	return records
}

// expectGist compares each record's change, code, original and content, joined by spaces.
func expectGist(t *testing.T, output string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for path, rec := range byPath(t, output) {
		content, _ := rec.Content.(string)
		words := []string{string(rec.Change), string(rec.Code), strings.TrimPrefix(rec.DuplicateOf, home), content}
		got[path] = strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	}
	if !maps.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
