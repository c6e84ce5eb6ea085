package visit

import (
	"context"
	"sync"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/jsontext"
)

const (
	// maxCachedBytes bounds the detail pages that a Visitor remembers. The oldest make room.
	maxCachedBytes = 64 << 20
	// entryOverhead is about what an entry takes in memory beside its text.
	entryOverhead = 600
)

// detailCache lets all lists of a run, and all attempts at one, share each detail page. Its zero value is empty and
// ready for concurrent use.
type detailCache struct {
	mu      sync.Mutex
	entries map[string]*cachedDetail
	// kept holds the finished entries, oldest first, and bytes their size.
	kept  []*cachedDetail
	bytes int
}

type cachedDetail struct {
	address string
	// done is closed once the fields below are set.
	done  chan struct{}
	page  detailPage
	bytes int
}

// get returns the page for an address, and calls read unless another call has read it or is doing so. A failure that
// may pass is not kept.
func (c *detailCache) get(ctx context.Context, address string, read func() (detailPage, error)) (detailPage, error) {
	for {
		entry, isNew := c.claim(address)
		if isNew {
			return c.fill(entry, read)
		}
		select {
		case <-entry.done:
		case <-ctx.Done():
			return detailPage{}, context.Cause(ctx)
		}
		if entry.bytes > 0 {
			return entry.page, nil
		}
	}
}

func (c *detailCache) claim(address string) (_ *cachedDetail, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if entry := c.entries[address]; entry != nil {
		return entry, false
	}
	if c.entries == nil {
		c.entries = map[string]*cachedDetail{}
	}
	c.entries[address] = &cachedDetail{address: address, done: make(chan struct{})}
	return c.entries[address], true
}

func (c *detailCache) fill(entry *cachedDetail, read func() (detailPage, error)) (detailPage, error) {
	// Those who wait are let go after a panic too.
	defer c.finish(entry)
	page, err := read()
	if err == nil && !page.mayPass {
		entry.page = page
		entry.bytes = entryOverhead + len(entry.address) + len(jsontext.Encode(page.values))
	}
	return page, err
}

// finish keeps an entry that has been filled, and forgets any other.
func (c *detailCache) finish(entry *cachedDetail) {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(entry.done)
	if entry.bytes == 0 {
		delete(c.entries, entry.address)
		return
	}
	c.kept = append(c.kept, entry)
	c.bytes += entry.bytes
	for c.bytes > maxCachedBytes {
		oldest := c.kept[0]
		c.kept[0] = nil
		c.kept = c.kept[1:]
		c.bytes -= oldest.bytes
		delete(c.entries, oldest.address)
	}
}
