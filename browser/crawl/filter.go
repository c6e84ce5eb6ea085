package crawl

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Filter chooses pages by globs on their addresses. The zero value chooses all.
type Filter struct {
	include, exclude *regexp.Regexp
}

// ParseFilter reads globs in which * matches anything, slashes included, and every other character is itself. A glob
// must match the whole address, the address without its scheme, or all that follows its host.
func ParseFilter(include, exclude []string) (Filter, error) {
	included, err := compileGlobs(include)
	if err != nil {
		return Filter{}, fmt.Errorf("--include: %w", err)
	}
	excluded, err := compileGlobs(exclude)
	if err != nil {
		return Filter{}, fmt.Errorf("--exclude: %w", err)
	}
	return Filter{include: included, exclude: excluded}, nil
}

// compileGlobs returns one expression for any of the globs, or nil if there is none.
func compileGlobs(globs []string) (*regexp.Regexp, error) {
	if len(globs) == 0 {
		return nil, nil
	}
	choices := make([]string, len(globs))
	for i, glob := range globs {
		glob = strings.TrimSpace(glob)
		if glob == "" {
			return nil, errors.New("the glob is empty; give one such as '*/products/*'")
		}
		// A glob that is an address is spelled as the addresses are: with the host in lower case, for one.
		if j, err := newJob(glob); err == nil && !strings.Contains(j.host, "*") {
			glob = j.url
		}
		choices[i] = strings.ReplaceAll(regexp.QuoteMeta(glob), `\*`, ".*")
	}
	return regexp.Compile("(?s)^(?:" + strings.Join(choices, "|") + ")$")
}

func (f Filter) excludes(address string) bool { return f.exclude != nil && matches(f.exclude, address) }
func (f Filter) includes(address string) bool { return f.include == nil || matches(f.include, address) }

func matches(globs *regexp.Regexp, address string) bool {
	_, bare, _ := strings.Cut(address, "://")
	forms := []string{address, bare, strings.TrimPrefix(bare, hostOf(address))}
	return slices.ContainsFunc(forms, func(form string) bool {
		if globs.MatchString(form) {
			return true
		}
		// People write "café" where the address has escapes.
		decoded, err := url.PathUnescape(form)
		return err == nil && decoded != form && globs.MatchString(decoded)
	})
}

// chooses says whether the Filter wants the data of a page, by its address as given or by its id.
func (o *Options) chooses(url string) bool {
	return !o.excludes(url) && (o.Filter.includes(url) || o.Filter.includes(o.pageID(url)))
}

func (o *Options) excludes(url string) bool {
	return o.Filter.exclude != nil && (o.Filter.excludes(url) || o.Filter.excludes(o.pageID(url)))
}

// fetches says whether the Filter lets a job be fetched. A start page that is not included may lead to those that are.
func (o *Options) fetches(j *job) bool {
	isStart := j.depth == 0 && j.source == fromUser
	return o.chooses(j.url) || (o.Follow && isStart && !o.excludes(j.url))
}

// keepOnlyLinks turns the record of a page that was read into that of a start page whose data is not wanted.
func (r *record) keepOnlyLinks() {
	*r = record{
		URL: r.URL, FinalURL: r.FinalURL, Status: r.Status, Title: r.Title,
		// What made the page incomplete may have cost some links too.
		Stopped:   r.Error,
		Skipped:   "it matches no --include, and was read for its links",
		LinksOnly: true,
	}
}
