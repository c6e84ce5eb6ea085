package browser

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/proto"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/exchange"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wire"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/proxy"
)

// Exchange is one request and what came of it.
type Exchange = exchange.Exchange

// Timings are the phases of an Exchange.
type Timings = exchange.Timings

// Archive keeps the traffic of a browser. Its methods are called concurrently.
type Archive interface {
	// Add gets each exchange once it has ended, except those of a person's use of the browser.
	Add(Exchange)
	// Missed says that so many exchanges were dropped, as they came faster than Add took them.
	Missed(count int)
	// Typing gets a text that is about to go into a password field.
	Typing(password string)
}

const (
	maxArchivedBody = 256 << 10
	// maxBacklogBytes and maxBacklog bound what waits for the Archive. Past the first, bodies are left out.
	maxBacklogBytes = 32 << 20
	maxBacklog      = 2000
)

// backlog is what is on its way to the Archive.
type backlog struct{ requests, bytes, missed int }

// archiveLocked hands requests to the Archive. session is the one to ask for their bodies, if they have any.
func (in *instance) archiveLocked(session wire.Session, ended []exchange.Ended) {
	b := in.b
	for _, request := range ended {
		hops := in.archivedHopsLocked(request)
		if len(hops) == 0 {
			continue
		}
		if b.backlog.requests >= maxBacklog {
			b.backlog.missed += len(hops)
			continue
		}
		last := &hops[len(hops)-1]
		size := b.planBodyLocked(last)
		b.backlog.requests++
		b.backlog.bytes += size
		b.spawn(func() {
			defer b.leaveBacklog(size)
			if size > 0 {
				last.Body, last.LeftOut = readArchivedBody(session, request.RequestID)
			}
			for _, hop := range hops {
				b.config.Archive.Add(hop)
			}
		}, nil)
	}
}

func (b *Browser) leaveBacklog(size int) {
	missed := 0
	b.update(func() {
		b.backlog.requests--
		b.backlog.bytes -= size
		missed = b.backlog.missed
		b.backlog.missed = 0
	})
	if missed > 0 {
		b.config.Archive.Missed(missed)
	}
}

// archivedHopsLocked leaves out what is no traffic of a site's, and marks what a route or the host guard has taken.
func (in *instance) archivedHopsLocked(request exchange.Ended) (hops []Exchange) {
	c := in.config
	for _, hop := range request.Hops {
		if !strings.HasPrefix(hop.URL, "http") || hop.URL == proxy.LoginURL || c.OffLimits.covers(hop.URL) {
			continue
		}
		hop.Routed = slices.Contains(in.routed, routedHop{requestID: request.RequestID, url: hop.URL})
		switch {
		case c.StrictHosts && !c.allowsEgress(hostPort(hop.URL)):
			hop.Blocked = "--strict-hosts"
		case hop.Kind == "Document" && hop.Failure == aborted && hop.Status == 0 && !c.Hosts.AllowsRaw(hop.URL):
			hop.Blocked = "--allowed-host"
		}
		hops = append(hops, hop)
	}
	return hops
}

// planBodyLocked returns the size of the body to read, or else 0 and notes why there is none. A body is kept whole or
// not at all, since a cut could split a secret.
func (b *Browser) planBodyLocked(e *Exchange) int {
	kind, _, _ := strings.Cut(e.MimeType, "/")
	switch {
	case e.Size == 0:
	case e.Failure != "" || e.Unfinished:
		e.LeftOut = "it did not arrive whole"
	case slices.Contains([]string{"image", "font", "audio", "video"}, kind):
		e.LeftOut = notText
	case e.Size > maxArchivedBody:
		e.LeftOut = tooLong()
	case b.backlog.bytes+e.Size > maxBacklogBytes:
		e.LeftOut = "too many bodies came at once"
	default:
		return e.Size
	}
	return 0
}

const notText = "it is not text"

func tooLong() string { return fmt.Sprintf("it is over %d KiB", maxArchivedBody>>10) }

// readArchivedBody returns a body that is text, or why it is left out.
func readArchivedBody(session wire.Session, requestID string) (body, leftOut string) {
	// The last bodies are still read while the Browser closes.
	ctx, cancel := context.WithTimeout(context.Background(), replyTimeout)
	defer cancel()
	var reply proto.NetworkGetResponseBodyResult
	command := proto.NetworkGetResponseBody{RequestID: proto.NetworkRequestID(requestID)}
	if err := session.Call(ctx, command, &reply); err != nil {
		return "", "the browser did not keep it"
	}
	body = reply.Body
	var err error
	if reply.Base64Encoded {
		var data []byte
		data, err = base64.StdEncoding.DecodeString(body)
		body = string(data)
	}
	if err != nil || !utf8.ValidString(body) || strings.ContainsRune(body, 0) {
		return "", notText
	}
	return body, ""
}
