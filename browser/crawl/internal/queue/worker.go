package queue

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wait"
)

// Worker is the side of the queue that does the work.
type Worker struct {
	Name  string
	Slots int // in each lane
	// Handle does a job, and is called concurrently. Its error says that this worker is of no use for any job: the job
	// is handed back, and Run ends.
	Handle func(context.Context, *Lease) (Result, error)
}

// Result is what came of a job.
type Result struct {
	Body []byte
	// Declined has the job offered to the other workers. Body, which must be short, stands if all decline it.
	Declined bool
	// Crashed treats the job as one that was open when its worker died.
	Crashed bool
}

// worker is a Worker that runs.
type worker struct {
	Worker
	*broker
	id string
	// room is held in part by each job of the Main lane, and in whole by one that runs alone.
	room *semaphore.Weighted
}

// Run does the jobs of any Dispatcher until ctx ends, which is no error. It waits for a broker that is not there.
func (w Worker) Run(ctx context.Context, config Config) error {
	b, err := connect(ctx, config, 0)
	if err == nil {
		defer b.conn.Close()
		running := &worker{Worker: w, broker: b, id: rand.Text(), room: semaphore.NewWeighted(int64(w.Slots))}
		err = running.run(ctx)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (w *worker) run(ctx context.Context) error {
	rollCalls := make(chan struct{}, 1)
	if _, err := w.conn.Subscribe(rollCallSubject, func(*nats.Msg) { signal(rollCalls) }); err != nil {
		return w.explain(err)
	}
	w.announce(w.Slots)
	slog.Info("Waiting for pages", "worker", w.Name, "broker", w.name, "concurrency", w.Slots)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return w.stayPresent(ctx, rollCalls) })
	for _, lane := range []Lane{Main, Side} {
		for range w.Slots {
			group.Go(func() error { return w.serve(ctx, lane) })
		}
	}
	err := group.Wait()
	w.announce(0)
	return err
}

func (w *worker) stayPresent(ctx context.Context, rollCalls <-chan struct{}) error {
	beats := time.NewTicker(w.beats(1))
	defer beats.Stop()
	for w.refusal() == nil {
		select {
		case <-beats.C:
		case <-rollCalls:
		case <-ctx.Done():
			return nil
		}
		w.announce(w.Slots)
	}
	return w.refusal()
}

// announce ignores errors, since the next beat repeats it.
func (w *worker) announce(slots int) {
	hasRoom := w.room.TryAcquire(1)
	if hasRoom {
		w.room.Release(1)
	}
	said, _ := json.Marshal(presence{ID: w.id, Name: w.Name, Slots: slots, Idle: hasRoom})
	_ = w.conn.Publish(presenceSubject, said)
}

// serve is one slot. It pulls a job only when it can start it, so that none waits here while another worker is idle.
func (w *worker) serve(ctx context.Context, lane Lane) error {
	var consumer jetstream.Consumer
	for ctx.Err() == nil {
		if consumer == nil {
			consumer = w.findConsumer(ctx, lane)
			continue
		}
		message, err := w.pull(ctx, lane, consumer)
		if errors.Is(err, nats.ErrTimeout) {
			continue
		}
		if err != nil {
			consumer = nil
			_ = wait.Pause(ctx, w.beats(1)/4)
			continue
		}
		if err := w.take(ctx, lane, message); err != nil {
			return err
		}
	}
	return nil
}

// findConsumer makes the queue again if the broker has lost it. It returns nil if it can't.
func (w *worker) findConsumer(ctx context.Context, lane Lane) jetstream.Consumer {
	consumer, err := w.consumer(ctx, lane)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		_ = w.declare(ctx)
		consumer, err = w.consumer(ctx, lane)
	}
	if err != nil {
		slog.Debug("The queue can't be had", "error", err)
		_ = wait.Pause(ctx, w.beats(1))
		return nil
	}
	return consumer
}

func (w *worker) pull(ctx context.Context, lane Lane, consumer jetstream.Consumer) (jetstream.Msg, error) {
	if lane == Main {
		// This waits while a job runs alone.
		if err := w.room.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		w.room.Release(1)
	}
	ctx, cancel := context.WithTimeout(ctx, w.beats(requestBeats))
	defer cancel()
	return consumer.Next(jetstream.FetchContext(ctx))
}

// take claims a job and does it.
func (w *worker) take(ctx context.Context, lane Lane, message jetstream.Msg) error {
	l := &Lease{Body: message.Data(), worker: w, message: message, id: rand.Text()}
	decided, err := w.try(ctx, lane, l, verbClaim)
	if decided == verdictAlone {
		decided, err = w.try(ctx, lane, l, verbClaimAlone)
	}
	// If one of these is lost, the job comes again and its claim is refused.
	if decided == verdictPass {
		_ = message.NakWithDelay(w.beats(1) / 10)
	} else {
		_ = message.Ack()
	}
	return err
}

// try makes room before it claims, so that a job is blamed for this worker's death only once it has begun. A claim
// with no answer drops the job: its run is most likely over, and if not, it is published again.
func (w *worker) try(ctx context.Context, lane Lane, l *Lease, claim verb) (verdict, error) {
	if lane == Main {
		share := int64(1)
		if claim == verbClaimAlone {
			share = int64(w.Slots)
		}
		if w.room.Acquire(ctx, share) != nil {
			return verdictPass, nil
		}
		defer w.room.Release(share)
	}
	// A worker that is leaving must learn of a grant too, or it could not hand the job back.
	decided, _, _ := l.request(context.WithoutCancel(ctx), claim, nil, "")
	if decided != verdictOK {
		return decided, nil
	}
	return decided, l.run(ctx)
}
