package queue

import (
	"context"
	"errors"
	"log/slog"

	"github.com/nats-io/nats.go"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// maxDeaths is how many workers a job may take with it. After the first it runs alone, so the jobs that were merely
// beside it are not blamed again.
const maxDeaths = 3

// pending is a job that has no result yet. The Dispatcher's mu guards it.
type pending struct {
	Job
	id    string
	due   chan struct{} // has Do publish the job
	ended chan ending

	// lease and worker are those of the claim that was granted, or empty.
	lease, worker string
	// quiet counts the beats since the job was offered or its holder was heard.
	quiet       int
	deaths      int
	missed      int   // offers in a row that no worker has asked about
	unpublished error // why the latest offer did not reach the stream
	// declinedBy holds the workers that will not do the job, and declined the result that the latest gave.
	declinedBy map[string]bool
	declined   []byte
}

// ending is a job's result, the name of the object that holds it, or an error.
type ending struct {
	body   []byte
	object string
	err    error
}

// offer takes the job from its holder, if any, and has it published.
func (p *pending) offer() {
	p.lease = ""
	p.worker = ""
	p.quiet = 0
	signal(p.due)
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (d *Dispatcher) endLocked(p *pending, with ending) {
	delete(d.jobs, p.id)
	p.ended <- with
}

func (d *Dispatcher) onRequest(m *nats.Msg) {
	v := verb(m.Header.Get(verbHeader))
	decided := d.decide(v, m)
	if v == verbAsk && decided == verdictOK {
		return
	}
	if v == verbReturn && len(m.Data) > 0 {
		slog.Warn("A worker can't go on, and has handed its page back", "error", string(m.Data))
	}
	respond(m, decided, nil)
}

// respond ignores errors, since a worker that gets no answer asks again.
func respond(m *nats.Msg, v verdict, body []byte) {
	_ = m.RespondMsg(&nats.Msg{Header: nats.Header{verdictHeader: {string(v)}}, Data: body})
}

// decide applies a worker's request. A question that it accepts is answered by a goroutine of its own.
func (d *Dispatcher) decide(v verb, m *nats.Msg) verdict {
	d.mu.Lock()
	defer d.mu.Unlock()
	p := d.jobs[m.Header.Get(jobHeader)]
	lease := m.Header.Get(leaseHeader)
	switch {
	case p == nil || lease == "" || d.ctx.Err() != nil:
		return verdictGone
	case v == verbClaim || v == verbClaimAlone:
		return p.claim(lease, m.Header.Get(workerHeader), v == verbClaimAlone)
	case p.lease != lease:
		return verdictGone
	}
	p.quiet = 0
	switch v {
	case verbAsk:
		d.goroutines.Go(func() { d.answer(p.Job, m) })
	case verbDone:
		d.endLocked(p, ending{body: m.Data, object: m.Header.Get(objectHeader)})
	case verbFail:
		d.endLocked(p, ending{err: errors.New(string(m.Data))})
	case verbDecline:
		d.declineLocked(p, m.Data)
	case verbCrash:
		d.blameLocked(p)
	case verbReturn:
		p.offer()
	}
	return verdictOK
}

func (p *pending) claim(lease, worker string, isAlone bool) verdict {
	p.missed = 0
	switch {
	case p.lease != "":
		return verdictGone
	case p.declinedBy[worker]:
		p.quiet = 0
		return verdictPass
	case p.deaths > 0 && p.Lane == Main && !isAlone:
		return verdictAlone
	}
	p.lease = lease
	p.worker = worker
	p.quiet = 0
	p.unpublished = nil
	return verdictOK
}

// answer sends nothing if that takes longer than the worker waits, which then asks again.
func (d *Dispatcher) answer(job Job, m *nats.Msg) {
	ctx, cancel := context.WithTimeout(d.ctx, d.beats(requestBeats))
	defer cancel()
	var reply []byte
	// After a panic the reply is empty, which fails the job on its worker.
	_ = fault.Catch(func() error {
		reply = job.Answer(ctx, m.Data)
		return nil
	})
	if ctx.Err() == nil {
		respond(m, verdictOK, reply)
	}
}

func (d *Dispatcher) declineLocked(p *pending, result []byte) {
	if p.declinedBy == nil {
		p.declinedBy = map[string]bool{}
	}
	p.declinedBy[p.worker] = true
	p.declined = result
	if d.allDeclinedLocked(p) {
		d.endLocked(p, ending{body: result})
	} else {
		p.offer()
	}
}

func (d *Dispatcher) allDeclinedLocked(p *pending) bool {
	// Until the first beat, some workers may not have answered the roll call.
	if d.beat == 0 || len(d.workers) == 0 {
		return false
	}
	for id := range d.workers {
		if !p.declinedBy[id] {
			return false
		}
	}
	return true
}

// ageLocked lets a beat pass for a job.
func (d *Dispatcher) ageLocked(p *pending, anyIdle bool) {
	p.quiet++
	// An idle worker would have taken the job, if it were on the stream.
	isMissing := p.quiet >= requestBeats && len(d.workers) > 0 && (anyIdle || p.Lane == Side)
	switch {
	case p.lease != "":
		if p.quiet >= leaseBeats {
			d.loseLocked(p)
		}
	case d.allDeclinedLocked(p):
		d.endLocked(p, ending{body: p.declined})
	case p.unpublished != nil || isMissing:
		p.missed++
		p.offer()
	}
}

// loseLocked takes a job from a silent holder. A worker that is still heard has only dropped it.
func (d *Dispatcher) loseLocked(p *pending) {
	if holder := d.workers[p.worker]; holder == nil || holder.quiet >= leaseBeats/2 {
		d.blameLocked(p)
	} else {
		p.offer()
	}
}

func (d *Dispatcher) blameLocked(p *pending) {
	p.deaths++
	if p.deaths >= maxDeaths {
		d.endLocked(p, ending{err: ErrKillsWorkers})
	} else {
		p.offer()
	}
}
