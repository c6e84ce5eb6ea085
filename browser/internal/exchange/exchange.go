// Package exchange pieces the browser's network events together into requests with their answers and timings.
//
// Nothing here locks. Whoever owns a Tracker guards it.
package exchange

import (
	"slices"
	"time"
)

// Exchange is one request and what came of it. Each hop of a redirect is one. Nothing in it is masked.
type Exchange struct {
	// PageID is empty for a background tab and for a worker.
	PageID string
	// Kind is the browser's resource type, such as Document or XHR.
	Kind        string
	Started     time.Time
	Method, URL string
	// The values of a header that is repeated are on lines of their own.
	SentHeaders, GotHeaders map[string]string
	// HasSentBody is also set for a body that the browser did not report.
	HasSentBody bool
	SentBody    string

	// Status is 0 if no answer came.
	Status                         int
	StatusText, MimeType, Protocol string
	ServerAddress                  string
	// Size counts the body's bytes once decoded, and Transferred all those that came over the network.
	Size, Transferred int
	Body              string
	// LeftOut says why Body is empty, if the answer had one.
	LeftOut string
	// Failure is the browser's network error, and Blocked says who refused the request.
	Failure, Blocked string
	// Unfinished says that its page went away, or the run ended, before the browser reported an end.
	Unfinished     bool
	Cached, Routed bool
	Timings        Timings
}

// Timings are the phases of an exchange as HAR has them: in milliseconds, and -1 for one that did not occur. SSL is a
// part of Connect.
type Timings struct {
	Blocked float64 `json:"blocked"`
	DNS     float64 `json:"dns"`
	Connect float64 `json:"connect"`
	SSL     float64 `json:"ssl"`
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

// Total is the time that the exchange took.
func (t Timings) Total() float64 {
	return t.Blocked + max(t.DNS, 0) + max(t.Connect, 0) + t.Send + t.Wait + t.Receive
}

// resourceTiming has RequestTime in seconds of the browser's clock, and the rest in milliseconds after that, or -1.
type resourceTiming struct {
	RequestTime                                float64
	DNSStart, DNSEnd, ConnectStart, ConnectEnd float64
	SSLStart, SSLEnd, SendStart, SendEnd       float64
	ReceiveHeadersEnd                          float64
}

// timings takes the moments at which a request began and ended, in seconds of the browser's clock. t may be nil.
func (t *resourceTiming) timings(began, ended float64) Timings {
	// An answer from the memory cache comes with the timing of its first load.
	if t == nil || t.RequestTime < began {
		return Timings{DNS: -1, Connect: -1, SSL: -1, Wait: max(ended-began, 0) * 1000}
	}
	starts := []float64{t.DNSStart, t.ConnectStart, t.SendStart, 0}
	firstStart := starts[slices.IndexFunc(starts, func(start float64) bool { return start >= 0 })]
	connectStart := t.ConnectStart
	if connectStart >= 0 {
		connectStart = max(connectStart, t.DNSEnd)
	}
	return Timings{
		Blocked: (t.RequestTime-began)*1000 + firstStart,
		DNS:     span(t.DNSStart, t.DNSEnd),
		Connect: span(connectStart, t.ConnectEnd),
		SSL:     span(t.SSLStart, t.SSLEnd),
		Send:    max(span(t.SendStart, t.SendEnd), 0),
		Wait:    max(t.ReceiveHeadersEnd-max(t.SendEnd, 0), 0),
		Receive: max((ended-t.RequestTime)*1000-t.ReceiveHeadersEnd, 0),
	}
}

func span(start, end float64) float64 {
	if start < 0 {
		return -1
	}
	return max(end-start, 0)
}
