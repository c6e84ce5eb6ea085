package exchange

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const (
	// maxOpen bounds the requests that are followed at once. Past it, the oldest count as unfinished.
	maxOpen = 2000
	// maxHops is more than the browser follows.
	maxHops = 32
)

// Event holds the fields of all the Network events that a Tracker reads.
type Event struct {
	RequestID, LoaderID, Type string
	Timestamp, WallTime       float64
	Request                   struct {
		URL, Method, PostData string
		HasPostData           bool
		Headers               map[string]string
	}
	Response, RedirectResponse         *response
	HasExtraInfo, RedirectHasExtraInfo bool
	Headers                            map[string]string
	DataLength                         int
	EncodedDataLength                  float64
	ErrorText, BlockedReason           string
}

type response struct {
	Status                                          int
	StatusText, MimeType, Protocol, RemoteIPAddress string
	Headers                                         map[string]string
	FromDiskCache                                   bool
	EncodedDataLength                               float64
	Timing                                          *resourceTiming
}

// Origin is what the Tracker's owner knows of a request as it begins.
type Origin struct {
	PageID string
	// Hidden says that the request is not to be reported.
	Hidden bool
	// IsGone, if set, says whether the browser will report no more on it.
	IsGone func() bool
}

type hop struct {
	Exchange
	// began and last are the moments of its first and its latest event.
	began, last float64
	timing      *resourceTiming
	// offWire marks an answer that the network did not give, for which no headers are reported apart.
	offWire bool
}

// chain is a request with its redirects.
type chain struct {
	Origin
	number int
	hops   []*hop
	// sent and got hold the headers as they were on the wire. They come in the order of the hops, but at any time.
	sent, got []map[string]string
}

// Ended is a request that is over, with an Exchange for each hop.
type Ended struct {
	RequestID string
	Hops      []Exchange
}

// Tracker follows the requests of one browser. Its zero value is ready.
type Tracker struct {
	open  map[string]*chain
	count int
}

// Apply takes in an event of the Network domain, and returns the requests that have ended by it.
func (t *Tracker) Apply(method string, e Event, origin Origin) []Ended {
	switch method {
	case "Network.requestWillBeSent":
		t.chainOf(e.RequestID).begin(e, origin)
	case "Network.requestWillBeSentExtraInfo":
		c := t.chainOf(e.RequestID)
		c.sent = appendHeaders(c.sent, e.Headers)
	case "Network.responseReceivedExtraInfo":
		c := t.chainOf(e.RequestID)
		c.got = appendHeaders(c.got, e.Headers)
	default:
		return t.advance(method, e)
	}
	if len(t.open) <= maxOpen {
		return nil
	}
	return t.giveUp(func(c *chain) bool { return c.number <= t.count-maxOpen/2 })
}

func appendHeaders(list []map[string]string, headers map[string]string) []map[string]string {
	if len(list) >= maxHops {
		return list
	}
	return append(list, headers)
}

func (t *Tracker) chainOf(id string) *chain {
	if t.open == nil {
		t.open = map[string]*chain{}
	}
	if t.open[id] == nil {
		t.count++
		t.open[id] = &chain{number: t.count}
	}
	return t.open[id]
}

func (c *chain) begin(e Event, origin Origin) {
	switch {
	case len(c.hops) == 0:
		c.Origin = origin
	case e.RedirectResponse == nil || len(c.hops) >= maxHops:
		// A second target reports the same request.
		return
	default:
		previous := c.hops[len(c.hops)-1]
		previous.answer(e.RedirectResponse, e.RedirectHasExtraInfo)
		previous.last = e.Timestamp
	}
	r := e.Request
	c.hops = append(c.hops, &hop{began: e.Timestamp, last: e.Timestamp, Exchange: Exchange{
		PageID: c.PageID, Kind: e.Type, Started: time.UnixMicro(int64(e.WallTime * 1e6)),
		Method: r.Method, URL: r.URL, SentHeaders: r.Headers, HasSentBody: r.HasPostData, SentBody: r.PostData,
	}})
}

func (h *hop) answer(r *response, isFromWire bool) {
	h.Status = r.Status
	h.StatusText = r.StatusText
	h.MimeType = r.MimeType
	h.Protocol = r.Protocol
	h.ServerAddress = r.RemoteIPAddress
	h.GotHeaders = r.Headers
	h.Transferred = int(r.EncodedDataLength)
	h.Cached = h.Cached || r.FromDiskCache
	h.timing = r.Timing
	h.offWire = !isFromWire
}

// advance applies an event to the latest hop of a request.
func (t *Tracker) advance(method string, e Event) []Ended {
	c := t.open[e.RequestID]
	if c == nil || len(c.hops) == 0 {
		return nil
	}
	h := c.hops[len(c.hops)-1]
	h.last = max(h.last, e.Timestamp)
	switch method {
	case "Network.requestServedFromCache":
		h.Cached = true
	case "Network.responseReceived":
		h.answer(e.Response, e.HasExtraInfo)
	case "Network.dataReceived":
		h.Size += e.DataLength
	case "Network.loadingFinished":
		h.Transferred = int(e.EncodedDataLength)
		return t.end(e.RequestID)
	case "Network.loadingFailed":
		h.Failure = cmp.Or(e.ErrorText, "net::ERR_FAILED")
		if e.BlockedReason != "" {
			h.Blocked = "the browser (" + e.BlockedReason + ")"
		}
		return t.end(e.RequestID)
	}
	return nil
}

func (t *Tracker) end(id string) []Ended {
	c := t.open[id]
	delete(t.open, id)
	if c.Hidden || len(c.hops) == 0 {
		return nil
	}
	ended := Ended{RequestID: id}
	onWire := 0
	for _, h := range c.hops {
		h.Timings = h.timing.timings(h.began, h.last)
		if !h.offWire {
			h.takeWireHeaders(c, onWire)
			onWire++
		}
		ended.Hops = append(ended.Hops, h.Exchange)
	}
	return []Ended{ended}
}

func (h *hop) takeWireHeaders(c *chain, at int) {
	if at < len(c.sent) {
		h.SentHeaders = c.sent[at]
	}
	if at < len(c.got) {
		h.GotHeaders = c.got[at]
	}
}

// Sweep ends the requests on which the browser will report no more.
func (t *Tracker) Sweep() []Ended {
	return t.giveUp(func(c *chain) bool { return c.IsGone != nil && c.IsGone() })
}

// Flush ends all requests.
func (t *Tracker) Flush() []Ended {
	return t.giveUp(func(*chain) bool { return true })
}

func (t *Tracker) giveUp(isChosen func(*chain) bool) (ended []Ended) {
	for _, id := range slices.Sorted(maps.Keys(t.open)) {
		c := t.open[id]
		if !isChosen(c) {
			continue
		}
		if len(c.hops) > 0 {
			c.hops[len(c.hops)-1].Unfinished = true
		}
		ended = append(ended, t.end(id)...)
	}
	return ended
}
