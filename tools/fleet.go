package tools

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/visit"
)

// visitorLinger is how long a worker keeps the tabs of a crawl that sends it no page.
const visitorLinger = 30 * time.Second

// crawlTask is all that a coordinator tells its workers besides the addresses. It can't change their guards.
type crawlTask struct {
	// Run gives each run a Visitor of its own on a worker, since a Visitor remembers pages.
	Run      string `json:"run,omitempty"`
	Format   string `json:"format,omitempty"`
	MainOnly bool   `json:"mainOnly,omitempty"`
	Links    bool   `json:"links,omitempty"`
	// Recipe is the file as its user wrote it.
	Recipe []byte `json:"recipe,omitempty"`
	// RejectConsent has banners refused also on a worker that runs without --consent reject.
	RejectConsent bool `json:"rejectConsent,omitempty"`
}

// scrapeOnFleet is Scrape with no browser of its own.
func scrapeOnFleet(ctx context.Context, job Scrape, rejectConsent bool) (crawl.Summary, error) {
	encoded, err := json.Marshal(crawlTask{
		Run: rand.Text(), Format: job.Format, MainOnly: job.MainOnly, Links: job.Options.Follow, Recipe: job.Recipe,
		RejectConsent: rejectConsent,
	})
	if err != nil {
		return crawl.Summary{}, err
	}
	fleet, err := crawl.DialFleet(ctx, job.Queue, encoded)
	if err != nil {
		return crawl.Summary{}, err
	}
	defer fleet.Close()
	return crawl.Run(ctx, fleet, job.URLs, job.Options)
}

// Work loads pages for the coordinators on a broker until ctx ends, under the server's guards. name tells this worker
// from the others.
func (s *Server) Work(ctx context.Context, queue crawl.Queue, name string, concurrency int) error {
	cache := &visitorCache{server: s, visitors: map[string]*cachedVisitor{}}
	defer cache.close()
	worker := crawl.Worker{
		Name:        name,
		Concurrency: concurrency,
		Hosts:       s.session.Config.Browser.Hosts,
		Open:        cache.open,
		Mask:        s.session.Mask.Text,
	}
	return worker.Run(ctx, queue)
}

// visitorCache keeps a Visitor for each task, so that its pages share tabs.
type visitorCache struct {
	server *Server

	mu       sync.Mutex
	visitors map[string]*cachedVisitor
}

type cachedVisitor struct {
	*visit.Visitor
	users  int
	expiry *time.Timer
	// endBusy tells the session that its browser may be closed.
	endBusy func()
}

func (s *visitorCache) open(task json.RawMessage) (crawl.Fetcher, func(), error) {
	key := string(task)
	s.mu.Lock()
	defer s.mu.Unlock()
	v := s.visitors[key]
	if v == nil {
		options, err := s.server.readTask(task)
		if err != nil {
			return nil, nil, err
		}
		v = &cachedVisitor{Visitor: visit.New(s.server.session, options), endBusy: s.server.session.Busy()}
		v.expiry = time.AfterFunc(visitorLinger, func() { s.drop(key) })
		s.visitors[key] = v
	}
	v.users++
	return v.Visitor, func() { s.release(v) }, nil
}

func (s *visitorCache) release(v *cachedVisitor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v.users--
	v.expiry.Reset(visitorLinger)
}

// drop closes a task's Visitor, unless it is in use.
func (s *visitorCache) drop(key string) {
	s.mu.Lock()
	v := s.visitors[key]
	isUnused := v != nil && v.users == 0
	if isUnused {
		delete(s.visitors, key)
	}
	s.mu.Unlock()
	if isUnused {
		v.expiry.Stop()
		v.Close()
		v.endBusy()
	}
}

func (s *visitorCache) close() {
	s.mu.Lock()
	keys := slices.Collect(maps.Keys(s.visitors))
	s.mu.Unlock()
	for _, key := range keys {
		s.drop(key)
	}
}

// readTask refuses a task with parts that it does not know, since the page would come back without them.
func (s *Server) readTask(encoded json.RawMessage) (visit.Options, error) {
	var task crawlTask
	if encoded != nil {
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&task); err != nil {
			return visit.Options{}, fmt.Errorf("run the same version on every machine: %w", err)
		}
	}
	job := Scrape{Format: task.Format, MainOnly: task.MainOnly, Recipe: task.Recipe}
	job.Options.Follow = task.Links
	options, err := s.completeScrape(&job)
	options.RejectConsent = task.RejectConsent
	return options, err
}
