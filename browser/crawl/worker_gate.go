package crawl

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl/internal/queue"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wait"
)

const (
	// turnTolerance is how late a worker may take its turn at a host. It doubles with each turn that is missed, so that
	// a worker on a slow link still gets one.
	turnTolerance = 200 * time.Millisecond
	// longWait is a wait for a turn after which the coordinator is asked whether the page is still wanted.
	longWait = 500 * time.Millisecond
)

// remoteGate is the coordinator's Gate as a worker sees it, behind the worker's own allowlist.
type remoteGate struct {
	worker Worker
	lease  *queue.Lease
	// allowed is the job's own address, which both sides have allowed already.
	allowed string
}

func (g remoteGate) Allow(ctx context.Context, url string) error {
	if url == g.allowed {
		return nil
	}
	if err := g.worker.checkHost(url); err != nil {
		return err
	}
	_, _, err := g.ask(ctx, gateQuestion{URL: url})
	return err
}

// Wait gives up a turn that has passed, as when the answer was held up or this machine was suspended. Otherwise all
// the pages that were held would go at once.
func (g remoteGate) Wait(ctx context.Context, url string) error {
	for tolerance := turnTolerance; ; tolerance *= 2 {
		delay, sent, err := g.ask(ctx, gateQuestion{URL: url, Turn: true})
		if err != nil {
			return err
		}
		if err := wait.Pause(ctx, delay); err != nil {
			return err
		}
		if delay >= longWait {
			// A coordinator that has taken the place of a killed one knows nothing of this turn.
			if _, _, err := g.ask(ctx, gateQuestion{}); err != nil {
				return err
			}
		}
		if time.Since(sent)-delay <= tolerance {
			return nil
		}
	}
}

func (g remoteGate) ask(ctx context.Context, question gateQuestion) (delay time.Duration, sent time.Time, _ error) {
	question.URL = g.worker.masked(question.URL)
	encoded, err := marshal(question)
	if err != nil {
		return 0, sent, err
	}
	encoded, sent, err = g.lease.Ask(ctx, encoded)
	if err != nil {
		return 0, sent, err
	}
	var reply gateReply
	if err := unmarshal(encoded, &reply); err != nil {
		return 0, sent, fmt.Errorf("the coordinator's answer can't be read; %s", sameVersion)
	}
	if reply.Error != nil {
		return 0, sent, reply.Error
	}
	return reply.Delay, sent, nil
}

// masked leaves the host and the path alone, since the pace and robots.txt go by them.
func (w Worker) masked(url string) string {
	at := strings.IndexAny(url, "?#")
	if w.Mask == nil || at < 0 {
		return url
	}
	return url[:at] + w.Mask(url[at:])
}
