package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/reader"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/schema"
)

// maxTabUses is how many pages a tab loads before it is replaced, which keeps its process's memory flat.
const maxTabUses = 100

// visitor loads pages in background tabs, which it reuses. It is safe for concurrent use.
type visitor struct {
	server *Server
	format formatArguments
	recipe *browser.Recipe
	links  bool

	mu    sync.Mutex
	spare []*tab
}

type tab struct {
	*browser.Page
	uses int
}

// withTab lends use a tab. One that failed is not used again.
func (v *visitor) withTab(ctx context.Context, use func(*browser.Page) error) (err error) {
	t := &tab{}
	v.mu.Lock()
	if last := len(v.spare) - 1; last >= 0 {
		t, v.spare = v.spare[last], v.spare[:last]
	}
	v.mu.Unlock()
	if t.Page == nil {
		if t.Page, err = v.server.browser.OpenBackground(ctx); err != nil {
			return err
		}
	}
	if t.uses, err = t.uses+1, use(t.Page); err != nil || t.uses >= maxTabUses {
		_ = t.Close(context.WithoutCancel(ctx))
		return err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.spare = append(v.spare, t)
	return nil
}

func (v *visitor) close() {
	for _, t := range v.spare {
		_ = t.Close(context.Background())
	}
}

// savedFile returns the path of the file that a navigation led to in place of a page, or "".
func savedFile(result browser.Result) string {
	if result.Navigated || result.Changes == nil || len(result.Changes.Downloads) == 0 {
		return ""
	}
	return result.Changes.Downloads[0].Path
}

func (v *visitor) visit(ctx context.Context, address string) (visited crawl.Page, err error) {
	if _, err := v.server.browser.CheckURL(address); err != nil {
		return visited, err
	}
	err = v.withTab(ctx, func(page *browser.Page) error {
		result, err := page.Navigate(ctx, address)
		switch file := savedFile(result); {
		case err != nil:
			return err
		case strings.HasSuffix(strings.ToLower(file), ".pdf") && v.recipe == nil:
			content, err := browser.ReadPDF(file)
			if visited.FinalURL, visited.Status = address, 200; err == nil {
				visited.Content, err = v.server.render(content, v.format)
			}
			return err
		case !result.Navigated:
			return browser.Errorf("not_a_page", "the address gives a file or an empty answer, not a page. %s", file)
		}
		visited = crawl.Page{FinalURL: v.server.mask.text(result.URL), Status: result.Status, Title: v.server.mask.text(result.Title)}
		if visited.Challenge = blockingChallenge(ctx, page); visited.Challenge != "" || result.Status >= 400 {
			survey, _ := page.Survey(ctx)
			visited.RetryAfter = survey.RetryAfter
			return nil
		}
		return v.read(ctx, page, &visited)
	})
	return visited, err
}

func (v *visitor) read(ctx context.Context, page *browser.Page, visited *crawl.Page) (err error) {
	if v.links {
		if visited.Links, err = page.Links(ctx); err != nil {
			return err
		}
	}
	if v.recipe != nil {
		found, err := page.Extract(ctx, *v.recipe)
		v.server.mask.rows(found.Rows)
		if visited.Rows = found.Rows; err == nil && !found.Complete {
			visited.Stopped = found.Stopped
		}
		if err != nil && browser.AsError(err, "").Code == "not_found" {
			// With --follow, many pages rightly have no rows.
			visited.Rows, err = []any{}, nil
		}
		return err
	}
	content, err := page.Content(ctx, "", "")
	if err == nil {
		visited.Content, err = v.server.render(content, v.format)
	}
	return err
}

// Fetch is visit for a crawl: it tells which errors are worth a retry, and leaves an audit line.
func (v *visitor) Fetch(ctx context.Context, address string) (crawl.Page, error) {
	c := &call{ctx: ctx, server: v.server, name: "scrape", arguments: object{"url": address}, started: time.Now()}
	page, err := v.visit(ctx, address)
	if text, ok := page.Content.(string); ok && reader.Format(v.format.Format).IsJSON() {
		page.Content = json.RawMessage(text)
	}
	r := reply{fields: []any{object{"finalUrl": page.FinalURL, "status": page.Status}}}
	if err != nil {
		r = reply{failure: browser.AsError(err, browser.Unknown)}
	}
	for _, o := range v.server.observers {
		o.after(c, r)
	}
	return page, v.classify(err)
}

func (v *visitor) classify(err error) error {
	if err == nil {
		return nil
	}
	failure := browser.AsError(err, "")
	failure.Message = v.server.mask.text(failure.Message)
	switch code := failure.Code; {
	case strings.HasPrefix(code, "profile_") || slices.Contains([]string{"launch_failed", "download_failed", "proxy_failed", "invalid_selector"}, code):
		return crawl.Fatal(failure)
	case slices.Contains([]string{"host_blocked", "invalid_url", "invalid_argument", "not_a_page", "unreadable_pdf", "too_large", "limit"}, code):
		return crawl.Permanent(failure)
	}
	return failure
}

// Robots loads robots.txt as a page, so that it takes the same route and passes the same guard.
func (v *visitor) Robots(ctx context.Context, address string) (status int, body []byte, err error) {
	err = v.withTab(ctx, func(page *browser.Page) error {
		result, err := page.Navigate(ctx, address)
		switch file := savedFile(result); {
		case err != nil && browser.AsError(err, "").Code == "host_blocked", err == nil && file == "" && !result.Navigated:
			status = 404
			return nil
		case file != "":
			defer os.Remove(file)
			status = 200
			body, err = os.ReadFile(file)
		case err == nil:
			status = result.Status
			body, err = page.Source(ctx)
		}
		return err
	})
	return status, body, v.classify(err)
}

// Scrape says what to crawl and what to keep of each page.
type Scrape struct {
	URLs    []string
	Options crawl.Options
	// Format and MainOnly are as for read_page. Recipe, if set, is JSON with extract's arguments and replaces them.
	Format   string
	MainOnly bool
	Recipe   []byte
}

// Scrape crawls with no model, under the server's guards.
func (s *Server) Scrape(ctx context.Context, job Scrape) (crawl.Summary, error) {
	defer s.idle.busy()()
	format, err := reader.ParseFormat(job.Format)
	if err != nil {
		return crawl.Summary{}, err
	}
	v := &visitor{server: s, format: formatArguments{string(format), job.MainOnly}, links: job.Options.Follow}
	if job.Recipe != nil {
		if v.recipe, err = parseRecipe(job.Recipe); err != nil {
			return crawl.Summary{}, fmt.Errorf("the recipe is not valid: %w", err)
		}
	}
	defer v.close()
	job.Options.Hosts = s.config.Browser.Hosts
	return crawl.Run(ctx, v, job.URLs, job.Options)
}

func parseRecipe(data []byte) (*browser.Recipe, error) {
	var given object
	if err := decodeUserJSON(data, &given); err != nil {
		return nil, err
	}
	shape := schema.Of[extractArguments]()
	if err := shape.RefuseUnknown("", given); err != nil {
		return nil, err
	}
	arguments, err := shape.Coerce(given)
	if err != nil {
		return nil, err
	}
	in, err := schema.Decode[recipeArguments](arguments)
	if err != nil {
		return nil, err
	}
	recipe := in.recipe()
	return &recipe, recipe.Check()
}
