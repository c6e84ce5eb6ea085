package crawl

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/guard"
)

func listing(root, entry string, addresses []string) string {
	text := "<" + root + ` xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`
	for _, address := range addresses {
		if address[0] == '/' {
			address = home + address
		}
		text += fmt.Sprintf("<%s><loc>%s</loc></%[1]s>\n", entry, address)
	}
	return text + "</" + root + ">"
}

func urlset(addresses ...string) string { return listing("urlset", "url", addresses) }
func index(addresses ...string) string  { return listing("sitemapindex", "sitemap", addresses) }

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func TestSitemapsAreFoundAndPaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := site{files: map[string]string{
			"/robots.txt":           "SITEMAP: /index.xml # all\r\nSitemap:http://cdn.test/c.xml\r\n",
			"/index.xml":            index("/index.xml", "/a.xml.gz", "/b.txt", "/a.xml.gz"),
			"/a.xml.gz":             gzipped(urlset("/1", "/2?utm_source=map", "http://other.test/", "/skip")),
			"/b.txt":                home + "/3\r\n" + home + "/1\r\n",
			"http://cdn.test/c.xml": urlset("/4"),
		}}
		for _, ignoreRobots := range []bool{false, true} {
			w := s.web()
			o := Options{Output: outputIn(t), FindSitemaps: true, Rate: 1, IgnoreRobots: ignoreRobots}
			o.Filter = filter(t, "", "/skip *.xml")
			if r := reported(t, w, o, "/"); r.Sitemaps != 4 || r.ForeignURLs != 1 || r.SitemapFailures != nil {
				t.Errorf("got %+v", r)
			}
			expectRecorded(t, o.Output, at("/", "/1", "/2", "/3", "/4")...)
			first, last := w.visits[home+"/index.xml"], w.visits[home+"/b.txt"]
			if len(first) != 1 || last[0].Sub(first[0]) < 2*time.Second {
				t.Errorf("fetched %v", w.visits)
			}
		}
		o := Options{Output: outputIn(t), FindSitemaps: true, MaxPages: 1}
		if r := reported(t, s.web(), o, "/a.xml.gz"); r.OverLimit != 2 {
			t.Errorf("got %+v", r)
		}
		expectRecorded(t, o.Output, home+"/1")
	})
}

func TestSitemapThatFailsIsReported(t *testing.T) {
	const usual = "/sitemap.xml"
	torn := strings.TrimSuffix(urlset("/1", "/22"), "2</loc></url>\n</urlset>")
	deep := map[string]string{usual: index("/0")}
	for n := range 9 {
		deep[fmt.Sprint("/", n)] = index(fmt.Sprint("/", n+1))
	}
	for want, c := range map[string]struct {
		files map[string]string
		pages int
	}{
		"names no sitemap":     {nil, 0},
		"not a sitemap":        {map[string]string{usual: "<!doctype html><html><p>Welcome"}, 0},
		"list no page":         {map[string]string{usual: urlset()}, 0},
		"only pages on other":  {map[string]string{usual: urlset("http://b.test/")}, 0},
		"HTTP 503":             {map[string]string{usual: index("/a", "/b"), "/a": "down", "/b": urlset("/1")}, 1},
		"HTTP 404":             {map[string]string{usual: index("/a", "/b"), "/b": urlset("/1")}, 1},
		"breaks off":           {map[string]string{usual: torn}, 1},
		"no web address":       {map[string]string{usual: urlset("/1", "ftp://a.test/")}, 1},
		"on another host":      {map[string]string{usual: index("http://b.test/s.xml")}, 0},
		"not an allowed host":  {map[string]string{"/robots.txt": "Sitemap: http://b.test/s.xml"}, 0},
		"robots.txt disallows": {map[string]string{"/robots.txt": "User-agent: *\nDisallow: /s"}, 0},
		"indexes deep":         {deep, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := site{files: c.files}.web()
			o := Options{Output: outputIn(t), FindSitemaps: true}
			o.Hosts, _ = guard.ParseHosts([]string{"a.test"})
			r := reported(t, w, o, "/")
			if len(r.SitemapFailures) != 1 || !strings.Contains(r.SitemapFailures[0], want) || r.Done != c.pages+1 {
				t.Errorf("want %q, got %d pages and %q", want, r.Done, r.SitemapFailures)
			}
			if strings.Contains(fmt.Sprint(w.visits), "b.test") {
				t.Errorf("%s: fetched %v", want, w.visits)
			}
		})
	}
}

func TestRunThatStopsAmidItsSitemapsFails(t *testing.T) {
	noBrowser := errors.New("no browser")
	for _, want := range []error{noBrowser, context.Canceled} {
		ctx, cancel := context.WithCancel(t.Context())
		w := &web{robots: func(url string, _ int) (int, string, error) {
			if strings.HasSuffix(url, robotsPath) {
				return 404, "", nil
			}
			if errors.Is(want, context.Canceled) {
				cancel()
			}
			return 0, "", Fatal(want)
		}}
		_, err := Run(ctx, w, at("/"), Options{Output: outputIn(t), FindSitemaps: true})
		cancel()
		if !errors.Is(err, want) {
			t.Errorf("got %v", err)
		}
	}
}

func TestInputMayBeASitemapOrAnOutput(t *testing.T) {
	const records = `{"url":"http://a.test/1","rows":[{"url":"http://b.test/"}]}` + "\r\n\n" +
		`{"url":"http://a.test/x","change":"gone"}` + "\n" + `{"url":"http://a.test/z","skipped":"a file"}` + "\n" +
		`{"url":"http://a.test/2","error":"HTTP 500"}` + "\n"
	const quoted = `"url","_scrape"` + "\nhttp://a.test/1,{}\n" + `http://a.test/x,"{""change"":""gone""}"`
	for text, want := range map[string][]string{
		quoted:                                      at("/1"),
		"\uFEFF\n" + urlset("/1", "/2"):             at("/1", "/2"),
		gzipped(urlset("/1", "/2")):                 at("/1", "/2"),
		"\uFEFF" + records:                          at("/1", "/2"),
		expect.Read(t, "testdata/rows.csv") + " \n": at("/", "/a,b", "/gone"),
	} {
		in, err := ReadInput(strings.NewReader(text))
		if err != nil || !slices.Equal(in.URLs, want) || in.Bad != nil {
			t.Errorf("%q: got %+v, %v", text, in, err)
		}
	}
	in, err := ReadInput(strings.NewReader(records + `{"url":"http://a.te`))
	if err != nil || len(in.URLs) != 2 || len(in.Bad) != 1 {
		t.Errorf("got %+v, %v", in, err)
	}
	in, err = ReadInput(strings.NewReader(index("/s.xml")))
	if err != nil || in.URLs != nil || !slices.Equal(in.Sitemaps, at("/s.xml")) {
		t.Errorf("got %+v, %v", in, err)
	}
	_, err = ReadInput(strings.NewReader(urlset("/1", "/2")[:120]))
	expect.Error(t, err, "breaks off")
}
