package queue

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wait"
)

// maxPuts is how often a result is put into the object store of a broker that answers.
const maxPuts = 3

var errLeaseLost = errors.New("the coordinator has stopped, or has given the page to another worker")

// Lease is a job that a worker has been granted.
type Lease struct {
	Body []byte

	worker  *worker
	message jetstream.Msg
	id      string
}

// Ask puts a question to the job's Answer, as often as it takes to get a reply. It also returns when the question
// that was answered was sent, since a reply may have been held up on its way.
func (l *Lease) Ask(ctx context.Context, question []byte) (reply []byte, sent time.Time, _ error) {
	return l.insist(ctx, verbAsk, question, "")
}

// request asks the Dispatcher once.
func (l *Lease) request(ctx context.Context, v verb, body []byte, object string) (verdict, []byte, error) {
	job := l.message.Headers()
	header := nats.Header{
		verbHeader: {string(v)}, jobHeader: {job.Get(jobHeader)}, workerHeader: {l.worker.id}, leaseHeader: {l.id},
	}
	if object != "" {
		header.Set(objectHeader, object)
	}
	ctx, cancel := context.WithTimeout(ctx, l.worker.beats(requestBeats))
	defer cancel()
	message := &nats.Msg{Subject: subject(runSubject, job.Get(runHeader)), Header: header, Data: body}
	reply, err := l.worker.conn.RequestMsgWithContext(ctx, message)
	if err != nil {
		return "", nil, err
	}
	return verdict(reply.Header.Get(verdictHeader)), reply.Data, nil
}

// insist repeats a request until it is answered or ctx ends.
func (l *Lease) insist(ctx context.Context, v verb, body []byte, object string) ([]byte, time.Time, error) {
	for {
		sent := time.Now()
		decided, reply, err := l.request(ctx, v, body, object)
		switch {
		case decided == verdictOK:
			return reply, sent, nil
		case err == nil:
			return nil, sent, errLeaseLost
		case errors.Is(err, nats.ErrMaxPayload):
			return nil, sent, err
		}
		if err := wait.Pause(ctx, l.worker.beats(1)/4); err != nil {
			return nil, sent, err
		}
	}
}

// run does the job and delivers its result. It fails only if the worker is broken.
func (l *Lease) run(working context.Context) error {
	ctx, stop := context.WithCancelCause(working)
	var keeper sync.WaitGroup
	defer keeper.Wait()
	defer stop(nil)
	keeper.Go(func() { stop(l.keep(ctx)) })

	result, err := l.worker.Handle(ctx, l)
	switch {
	case working.Err() != nil:
		l.handBack(ctx, "")
	case ctx.Err() != nil:
	case err != nil:
		l.handBack(ctx, fmt.Sprintf("%s: %v", l.worker.Name, err))
		return err
	default:
		l.deliver(ctx, result)
	}
	return nil
}

// keep tells the broker and the Dispatcher on each beat that the job is under way. It returns when the job is lost.
func (l *Lease) keep(ctx context.Context) error {
	unanswered := 0
	for unanswered < orphanBeats && wait.Pause(ctx, l.worker.beats(1)) == nil {
		_ = l.message.InProgress()
		decided, _, err := l.request(ctx, verbAlive, nil, "")
		switch {
		case decided == verdictGone:
			return errLeaseLost
		case err == nil:
			unanswered = 0
		case l.worker.answers(ctx):
			unanswered++
		}
	}
	return errLeaseLost
}

// handBack spares the job the wait for its lease to run out.
func (l *Lease) handBack(ctx context.Context, why string) {
	_, _, _ = l.request(context.WithoutCancel(ctx), verbReturn, []byte(why), "")
}

// deliver sends a result. If it does not arrive, the lease runs out and the job is done again.
func (l *Lease) deliver(ctx context.Context, result Result) {
	switch {
	case result.Crashed:
		_, _, _ = l.insist(ctx, verbCrash, nil, "")
	case len(result.Body) > l.worker.inlineLimit():
		l.deliverLarge(ctx, result.Body)
	case result.Declined:
		_, _, _ = l.insist(ctx, verbDecline, result.Body, "")
	default:
		_, _, _ = l.insist(ctx, verbDone, result.Body, "")
	}
}

func (l *Lease) deliverLarge(ctx context.Context, body []byte) {
	if err := l.store(ctx, body); err != nil {
		why := fmt.Sprintf("its result of %d bytes can't be put into the broker's object store: %v", len(body), err)
		_, _, _ = l.insist(ctx, verbFail, []byte(why), "")
		return
	}
	// The Dispatcher deletes an object that it has accepted.
	if _, _, err := l.insist(ctx, verbDone, nil, l.id); err != nil {
		l.worker.deleteObject(ctx, l.id)
	}
}

// store puts a result into the object store, and outlasts an outage of the broker.
func (l *Lease) store(ctx context.Context, body []byte) error {
	for failures := 0; ; {
		err := l.worker.putObject(ctx, l.id, body)
		if err == nil {
			return nil
		}
		if l.worker.answers(ctx) {
			failures++
		}
		if failures == maxPuts || wait.Pause(ctx, l.worker.beats(1)/2) != nil {
			return err
		}
	}
}
