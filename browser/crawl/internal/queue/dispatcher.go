package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wait"
)

var (
	// ErrKillsWorkers ends a job whose workers keep dying.
	ErrKillsWorkers = fmt.Errorf("%d workers died, crashed or were cut off while they had it open, "+
		"the last %d with no other page", maxDeaths, maxDeaths-1)
	// ErrTooLarge ends a job that does not fit a message.
	ErrTooLarge = errors.New("its address and the recipe are too large for a message of this broker")
	// ErrStopped is wrapped by the error of every job, once no more can be done.
	ErrStopped = errors.New("the queue has stopped")
)

// Job is a piece of work for any one worker.
type Job struct {
	Lane Lane
	Body []byte
	// Answer replies to a question of the job's worker. It is called concurrently, and a question may come twice.
	Answer func(ctx context.Context, question []byte) []byte
}

// Dispatcher is the side of the queue that has work. It is safe for concurrent use.
type Dispatcher struct {
	*broker
	// run tells this Dispatcher's messages from those of all others, earlier ones too.
	run      string
	patience time.Duration
	// ctx bounds the goroutines that messages start. Its cause says why no more can be done.
	ctx        context.Context
	stop       context.CancelCauseFunc
	goroutines sync.WaitGroup
	resized    chan struct{}

	mu      sync.Mutex
	jobs    map[string]*pending
	issued  int
	workers map[string]*member
	slots   int
	beat    int // counts those during which the broker answered
}

// Dispatch connects. Its jobs fail once they have had no broker or no worker for patience, unless that is 0.
func Dispatch(ctx context.Context, config Config, patience time.Duration) (*Dispatcher, error) {
	b, err := connect(ctx, config, config.beats(orphanBeats))
	if err != nil {
		return nil, err
	}
	d := &Dispatcher{
		broker:   b,
		run:      rand.Text(),
		patience: patience,
		resized:  make(chan struct{}, 1),
		jobs:     map[string]*pending{},
		workers:  map[string]*member{},
	}
	d.ctx, d.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	if err := d.listen(); err != nil {
		d.Close()
		return nil, b.explain(err)
	}
	d.goroutines.Go(d.watch)
	return d, nil
}

func (d *Dispatcher) listen() error {
	if _, err := d.conn.Subscribe(subject(runSubject, d.run), d.onRequest); err != nil {
		return err
	}
	if _, err := d.conn.Subscribe(presenceSubject, d.onPresence); err != nil {
		return err
	}
	return d.conn.Publish(rollCallSubject, nil)
}

// Close takes the run's jobs off the broker. No call of Do may be under way.
func (d *Dispatcher) Close() {
	// With the lock, no request starts a goroutine after the wait has begun.
	d.mu.Lock()
	d.stop(ErrStopped)
	d.mu.Unlock()
	d.goroutines.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), d.beats(requestBeats))
	defer cancel()
	// Workers drop whatever this leaves.
	if stream, err := d.js.Stream(ctx, jobStream); err == nil {
		_ = stream.Purge(ctx, jetstream.WithPurgeSubject(subject(jobsSubject, "*", d.run)))
	}
	d.conn.Close()
}

// Slots returns how many jobs of the Main lane the workers can do at once.
func (d *Dispatcher) Slots() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.slots
}

// Resized receives after Slots has changed.
func (d *Dispatcher) Resized() <-chan struct{} { return d.resized }

// Do returns a job's result, whichever workers that takes.
func (d *Dispatcher) Do(ctx context.Context, job Job) ([]byte, error) {
	p := d.add(job)
	defer d.remove(p)
	for {
		select {
		case <-p.due:
			if err := d.publish(ctx, p); err != nil {
				return nil, err
			}
		case got := <-p.ended:
			return d.read(ctx, got)
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-d.ctx.Done():
			return nil, context.Cause(d.ctx)
		}
	}
}

func (d *Dispatcher) add(job Job) *pending {
	p := &pending{Job: job, due: make(chan struct{}, 1), ended: make(chan ending, 1)}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.issued++
	p.id = strconv.Itoa(d.issued)
	d.jobs[p.id] = p
	p.offer()
	return p
}

func (d *Dispatcher) remove(p *pending) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.jobs, p.id)
}

// publish puts a job on the stream. It fails only if no later try could work: the watch has any other repeated.
func (d *Dispatcher) publish(ctx context.Context, p *pending) error {
	message := &nats.Msg{
		Subject: subject(jobsSubject, string(p.Lane), d.run),
		Header:  nats.Header{runHeader: {d.run}, jobHeader: {p.id}},
		Data:    p.Body,
	}
	limited, cancel := context.WithTimeout(ctx, d.beats(requestBeats))
	defer cancel()
	_, err := d.js.PublishMsg(limited, message, jetstream.WithRetryAttempts(0))
	switch {
	case errors.Is(err, nats.ErrMaxPayload):
		return ErrTooLarge
	case errors.Is(err, jetstream.ErrNoStreamResponse):
		// The broker has come back without its store.
		err = d.declare(limited)
		if err == nil {
			_, err = d.js.PublishMsg(limited, message)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	p.unpublished = err
	return nil
}

func (d *Dispatcher) read(ctx context.Context, got ending) ([]byte, error) {
	if got.object == "" {
		return got.body, got.err
	}
	body, err := d.takeObject(ctx, got.object)
	if err != nil {
		return nil, fmt.Errorf("its result can't be read from the broker's object store: %w", err)
	}
	return body, nil
}

// watch counts the beats, and says so if nothing can be done.
func (d *Dispatcher) watch() {
	servedAt := time.Now()
	warnAfter := d.beats(requestBeats)
	for wait.Pause(d.ctx, d.beats(1)) == nil {
		if err := d.refusal(); err != nil {
			d.stop(fmt.Errorf("%w: %w", ErrStopped, err))
			return
		}
		obstacle := "the broker at " + d.name + " is out of reach"
		if d.answers(d.ctx) {
			obstacle = d.sweep()
		}
		waited := time.Since(servedAt)
		switch {
		case obstacle == "":
			servedAt = time.Now()
			warnAfter = d.beats(requestBeats)
		case d.patience > 0 && waited >= d.patience:
			d.stop(fmt.Errorf("%w after %s (--queue-wait): %s. The same command then goes on",
				ErrStopped, d.patience, obstacle))
		case waited >= warnAfter:
			slog.Warn("Waiting: "+obstacle, "waited", waited.Round(time.Second))
			warnAfter += d.beats(30)
		}
	}
}
