package visit

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

// maxDetailWarnings is how many warnings of a list's detail pages are kept.
const maxDetailWarnings = 5

// Merged tells how a list's detail pages went.
type Merged struct {
	// Incomplete says how many rows lack their details, or is empty.
	Incomplete      string
	UnmatchedFields []string
	Warnings        []string
	// worst is the failure that says most about when to try again.
	worst detailPage
}

// AddDetails reads the page that each row links to, several at once, and merges its fields into the row. A row whose
// page fails says so. base is the address of the list.
func (v *Visitor) AddDetails(ctx context.Context, rows []map[string]any, base string, atOnce int) (Merged, error) {
	run := &detailRun{visitor: v, atOnce: atOnce}
	return run.addTo(ctx, rows, base)
}

// detailRun reads the detail pages of one list.
type detailRun struct {
	visitor *Visitor
	// supervisor is nil outside a crawl.
	supervisor browser.Supervisor
	atOnce     int
	// busyHosts holds the hosts that have asked for a pause. Their other pages wait for the list's next attempt.
	busyHosts sync.Map
}

func (r *detailRun) addTo(ctx context.Context, rows []map[string]any, base string) (Merged, error) {
	links := make([]string, len(rows))
	pages := map[string]*detailPage{}
	var addresses []string
	for i, row := range rows {
		links[i] = r.addressIn(row, base)
		if links[i] != "" && pages[links[i]] == nil {
			pages[links[i]] = &detailPage{}
			addresses = append(addresses, links[i])
		}
	}
	if err := r.readAll(ctx, addresses, pages); err != nil {
		return Merged{}, err
	}
	merged := r.summarise(addresses, pages)
	merged.Incomplete = r.merge(rows, links, pages)
	return merged, nil
}

// addressIn returns the address of a row's detail page, or "" if its link leads to no web page of its own.
func (r *detailRun) addressIn(row map[string]any, base string) string {
	recipe := r.visitor.options.Recipe
	link, _ := row[recipe.Detail.Link].(string)
	link = strings.TrimSpace(link)
	isText := recipe.Fields[slices.Index(namesOf(recipe.Fields), recipe.Detail.Link)].Attr == ""
	// Any words would pass for a relative address.
	if link == "" || (isText && (!strings.Contains(link, "/") || strings.Contains(link, " "))) {
		return ""
	}
	if list, err := url.Parse(base); err == nil && !isWebAddress(link) {
		if resolved, err := list.Parse(link); err == nil {
			link = resolved.String()
		}
	}
	page, fragment, hasFragment := strings.Cut(link, "#")
	listPage, _, _ := strings.Cut(base, "#")
	isRoute := strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!")
	switch {
	case !isWebAddress(link):
		return ""
	case isRoute:
		return link
	case hasFragment && page == listPage:
		return ""
	}
	return page
}

func isWebAddress(link string) bool {
	return strings.HasPrefix(link, "http://") || strings.HasPrefix(link, "https://")
}

func (r *detailRun) readAll(ctx context.Context, addresses []string, pages map[string]*detailPage) error {
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(r.atOnce)
	var finished atomic.Int32
	for _, address := range addresses {
		workers.Go(func() error {
			return browser.Catch(func() (err error) {
				*pages[address], err = r.read(ctx, address)
				browser.ReportProgress(ctx, float64(finished.Add(1)), float64(len(addresses)), "Reading detail pages")
				return err
			})
		})
	}
	return workers.Wait()
}

// read returns an error only if that ends the whole list.
func (r *detailRun) read(ctx context.Context, address string) (detailPage, error) {
	return r.visitor.details.get(ctx, address, func() (detailPage, error) {
		_, rest, _ := strings.Cut(address, "://")
		host, _, _ := strings.Cut(rest, "/")
		if _, isBusy := r.busyHosts.Load(host); isBusy {
			return detailPage{failure: "not loaded, as the site has asked for a pause", mayPass: true}, nil
		}
		page, err := r.visitor.readDetail(ctx, address, r.supervisor)
		if page.asksForPause() {
			r.busyHosts.Store(host, true)
		}
		return page, err
	})
}

// merge gives each row the fields of its page, and says how many rows lack them.
func (r *detailRun) merge(rows []map[string]any, links []string, pages map[string]*detailPage) (incomplete string) {
	recipe := r.visitor.options.Recipe
	noLink := &detailPage{failure: fmt.Sprintf("the field %q holds no address of a page", recipe.Detail.Link)}
	var failures []string
	for i, row := range rows {
		page := noLink
		if links[i] != "" {
			page = pages[links[i]]
		}
		for _, field := range recipe.Detail.Fields {
			row[field.Name] = page.values[field.Name]
		}
		if page.failure == "" {
			continue
		}
		row[detailError] = page.failure
		if page != noLink || !recipe.isOptional(recipe.Detail.Link) {
			failures = append(failures, strings.TrimPrefix(links[i]+": "+page.failure, ": "))
		}
	}
	if len(failures) == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d rows lack their details (see %s), such as %s",
		len(failures), len(rows), detailError, failures[0])
}

func (r *detailRun) summarise(addresses []string, pages map[string]*detailPage) Merged {
	var merged Merged
	read := 0
	misses := map[string]int{}
	for _, address := range addresses {
		page := pages[address]
		if !merged.worst.asksForPause() && (page.mayPass || page.asksForPause()) {
			merged.worst = *page
		}
		if page.values != nil {
			read++
		}
		for _, field := range page.unmatched {
			misses[field]++
		}
		for _, warning := range page.warnings {
			merged.Warnings = append(merged.Warnings, address+": "+warning)
		}
	}
	if more := len(merged.Warnings) - maxDetailWarnings; more > 0 {
		merged.Warnings = append(merged.Warnings[:maxDetailWarnings], fmt.Sprintf("%d more on detail pages", more))
	}
	for _, field := range r.visitor.options.Recipe.Detail.Fields {
		if read > 0 && misses[field.Name] == read {
			merged.UnmatchedFields = append(merged.UnmatchedFields, field.Name)
		}
	}
	return merged
}
