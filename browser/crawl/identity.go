package crawl

import (
	"slices"
	"strings"
)

// These name the query parameters that tell a site who came from where, and never choose what it shows. Names such as
// ref, source or sid do choose on some sites, so they are not here.
const (
	trackingPrefixes = "utm_ mtm_ hsa_ __hs"
	trackingNames    = " gclid gclsrc gbraid wbraid dclid gad_source gad_campaignid srsltid _ga _gl fbclid igshid" +
		" msclkid yclid twclid ttclid li_fat_id mc_cid mc_eid _hsenc _hsmi mkt_tok pk_campaign pk_kwd pk_source" +
		" pk_medium vero_id oly_anon_id oly_enc_id phpsessid jsessionid "
)

// pageID is what the normalised addresses of one page have in common. It is an address of that page too.
func (o *Options) pageID(url string) string {
	if o.KeepDuplicates || !strings.ContainsAny(url, "?#") {
		return url
	}
	page, fragment, _ := strings.Cut(url, "#")
	page = withoutTracking(page)
	if mayBeRoute(fragment) {
		return page + "#" + fragment
	}
	return page
}

// mayBeRoute tells a fragment that an app may take for a page from the name of a place in a page. It is wider than
// the rule for links, since a user who lists such an address means it.
func mayBeRoute(fragment string) bool {
	return strings.ContainsAny(fragment, "/!=?") && !strings.HasPrefix(fragment, ":~:")
}

func withoutTracking(page string) string {
	path, query, _ := strings.Cut(page, "?")
	if query == "" {
		return page
	}
	kept := slices.DeleteFunc(strings.Split(query, "&"), isTracking)
	if len(kept) == 0 {
		return path
	}
	return path + "?" + strings.Join(kept, "&")
}

func isTracking(parameter string) bool {
	name, _, _ := strings.Cut(strings.ToLower(parameter), "=")
	for prefix := range strings.FieldsSeq(trackingPrefixes) {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return strings.Contains(trackingNames, " "+name+" ")
}

// spellings lists the different start URLs of each page, for the pages of which one is not the page's id.
func (o *Options) spellings(starts []*job) map[string][]string {
	byPage := map[string][]string{}
	for _, j := range starts {
		if id := o.pageID(j.url); id != j.url {
			byPage[id] = append(byPage[id], j.url)
		}
	}
	for _, j := range starts {
		if others := byPage[j.url]; others != nil {
			byPage[j.url] = append(others, j.url)
		}
	}
	for id, urls := range byPage {
		slices.Sort(urls)
		byPage[id] = slices.Compact(urls)
	}
	return byPage
}

// hostOf returns the host of a normalised address, with its port.
func hostOf(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}
