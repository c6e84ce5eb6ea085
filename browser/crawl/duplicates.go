package crawl

import (
	"cmp"
	"hash/fnv"
	"slices"
)

// maxHeldAliases bounds the results that wait for the page that they name as canonical.
const maxHeldAliases = 64

// heldAlias is a result that waits for another page's record, so that this other page gets to keep the content.
type heldAlias struct {
	result
	original string
}

// canonicalOf returns the id of the page that a canonical link names, or "" if that is no other page.
func (o *Options) canonicalOf(id, link string) string {
	j := linkJob(link)
	if j == nil || o.pageID(j.url) == id {
		return ""
	}
	return o.pageID(j.url)
}

// contentKey is the same for pages that name one canonical address and hold the same data, and 0 for a record that is
// no original. The link alone proves nothing: many a site names its home page, or a list's first page, everywhere.
func (r record) contentKey(id string) uint64 {
	if r.Hash == "" || r.Code != "" || r.DuplicateOf != "" {
		return 0
	}
	digest := fnv.New64a()
	digest.Write([]byte(cmp.Or(r.Canonical, id) + " " + r.Hash))
	return digest.Sum64()
}

// awaitedOriginal returns the page that a result may be a duplicate of, if that is still to get its record, or "".
func (f *frontier) awaitedOriginal(id string, r result) string {
	if r.wasHeld || r.record.Code != "" || f.options.KeepDuplicates {
		return ""
	}
	for _, original := range []string{r.record.Canonical, f.previous.originalOf(id)} {
		if original != id && f.states[original] == queued {
			return original
		}
	}
	return ""
}

// holdAlias keeps a result back, and lets its host go on.
func (c *coordinator) holdAlias(r result, original string) error {
	r.wasHeld = true
	c.aliases = append(c.aliases, heldAlias{r, original})
	c.release(r.host)
	if len(c.aliases) > maxHeldAliases {
		return c.finishAlias(0)
	}
	return nil
}

func (c *coordinator) finishAlias(index int) error {
	held := c.aliases[index]
	c.aliases = slices.Delete(c.aliases, index, index+1)
	return c.finish(held.result)
}

func (c *coordinator) finishAliasesOf(id string) error {
	for {
		index := slices.IndexFunc(c.aliases, func(held heldAlias) bool { return held.original == id })
		if index < 0 {
			return nil
		}
		if err := c.finishAlias(index); err != nil {
			return err
		}
	}
}
