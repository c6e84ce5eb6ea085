package queue

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/wait"
)

const (
	// maxPulls bounds the slots of a whole fleet.
	maxPulls = 1 << 16
	// jetStreamRetries is how often a broker that denies having JetStream is asked again. One that loads an account at
	// its first connection denies it to a second that comes meanwhile.
	jetStreamRetries = 4
)

// broker is a connection that comes back by itself.
type broker struct {
	Config
	name string // without credentials
	conn *nats.Conn
	js   jetstream.JetStream
}

// connect reaches the broker and has the queue made there. It waits for one that is not up yet: for patience, or
// with 0 until ctx ends.
func connect(ctx context.Context, config Config, patience time.Duration) (*broker, error) {
	name, err := config.servers()
	if err != nil {
		return nil, err
	}
	b := &broker{Config: config, name: name}
	began := time.Now()
	denials := 0
	for attempt := 0; ; attempt++ {
		err := b.open(ctx)
		if err == nil {
			return b, nil
		}
		switch {
		case lacksJetStream(err) && denials < jetStreamRetries:
			denials++
		case !isAbsence(err) || (patience > 0 && time.Since(began) > patience):
			return nil, b.explain(err)
		case attempt%60 == 0:
			slog.Warn("Waiting for the broker, which can't be reached", "broker", name, "error", err)
		}
		if err := wait.Pause(ctx, b.beats(1)/2); err != nil {
			return nil, err
		}
	}
}

func (b *broker) open(ctx context.Context) error {
	options, err := b.security()
	if err != nil {
		return err
	}
	b.conn, err = nats.Connect(b.URL, append(options, b.upkeep()...)...)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, declareTimeout)
	defer cancel()
	b.js, err = jetstream.New(b.conn)
	if err == nil {
		_, err = b.js.AccountInfo(ctx)
	}
	if err == nil {
		err = b.declare(ctx)
	}
	if err != nil {
		b.conn.Close()
	}
	return err
}

// upkeep returns the options that notice a dead connection and replace it.
func (b *broker) upkeep() []nats.Option {
	pause := b.beats(1) / 4
	return []nats.Option{
		nats.Name("chromiumfish-mcp"),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(pause),
		nats.ReconnectJitter(pause, pause),
		// What was said during an outage is stale by its end.
		nats.ReconnectBufSize(-1),
		nats.PingInterval(b.beats(leaseBeats / 2)),
		nats.FlusherTimeout(b.beats(leaseBeats)),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			slog.Warn("The broker is out of reach; waiting for it", "broker", b.name, "error", err)
		}),
		nats.ReconnectHandler(func(*nats.Conn) { slog.Info("The broker is back", "broker", b.name) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			slog.Warn("The broker reports an error", "broker", b.name, "error", err)
		}),
	}
}

// isAbsence tells a broker that is not there, or not ready, from one that refuses us.
func isAbsence(err error) bool {
	if errors.Is(err, nats.ErrTLS) {
		return false
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		// The other side's TLS alerts come as this.
		return failure.Op != "remote error"
	}
	if failure, ok := errors.AsType[*jetstream.APIError](err); ok {
		const clusterNotReady = 10008
		return failure.ErrorCode == clusterNotReady
	}
	return errors.Is(err, nats.ErrNoServers) || errors.Is(err, io.EOF) || errors.Is(err, context.DeadlineExceeded) ||
		errors.Is(err, nats.ErrTimeout) || errors.As(err, new(*net.DNSError))
}

func lacksJetStream(err error) bool {
	return errors.Is(err, jetstream.ErrJetStreamNotEnabled) ||
		errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount)
}

func (b *broker) explain(err error) error {
	advice := "Check --queue, and the files of --queue-creds, --queue-ca, --queue-cert and --queue-key"
	switch {
	case lacksJetStream(err):
		return fmt.Errorf(
			"the broker at %s has no JetStream. Start nats-server with -js, and allow it for this account", b.name)
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrAuthExpired):
		advice = "Give USER:PASSWORD@ or TOKEN@ in the URL, or a file with --queue-creds"
	case errors.Is(err, nats.ErrTLS):
		advice = "Give its authority with --queue-ca and, if it asks for one, a certificate with --queue-cert"
	case isAbsence(err):
		advice = "Check that nats-server runs there, and that this user may use JetStream"
	}
	return fmt.Errorf("the broker at %s can't be used: %w. %s", b.name, err, advice)
}

// declare makes the stream and its consumers if they are missing. A stream that an operator has made, say with
// replicas, is left as it is.
func (b *broker) declare(ctx context.Context) error {
	_, err := b.js.Stream(ctx, jobStream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		err = b.createStream(ctx)
	}
	if err != nil {
		return err
	}
	for _, lane := range []Lane{Main, Side} {
		if _, err := b.consumer(ctx, lane); err != nil {
			return err
		}
	}
	return nil
}

// createStream keeps the jobs in memory if the account may. That costs the broker less, and what a restart loses is
// published again.
func (b *broker) createStream(ctx context.Context) error {
	config := jetstream.StreamConfig{
		Name:      jobStream,
		Subjects:  []string{subject(jobsSubject, ">")},
		Retention: jetstream.WorkQueuePolicy,
		MaxAge:    leftoverAge,
		Storage:   jetstream.MemoryStorage,
	}
	account, err := b.js.AccountInfo(ctx)
	if err != nil {
		return err
	}
	if account.Limits.MaxMemory == 0 {
		config.Storage = jetstream.FileStorage
	}
	_, err = b.js.CreateStream(ctx, config)
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		return nil
	}
	return err
}

func (b *broker) consumer(ctx context.Context, lane Lane) (jetstream.Consumer, error) {
	consumer, err := b.js.Consumer(ctx, jobStream, string(lane))
	if !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return consumer, err
	}
	return b.js.CreateOrUpdateConsumer(ctx, jobStream, jetstream.ConsumerConfig{
		Durable:       string(lane),
		FilterSubject: subject(jobsSubject, string(lane), "*"),
		AckPolicy:     jetstream.AckExplicitPolicy,
		AckWait:       b.beats(leaseBeats),
		MaxAckPending: -1,
		MaxWaiting:    maxPulls,
	})
}

// answers says whether the broker can be reached just now.
func (b *broker) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, b.beats(requestBeats))
	defer cancel()
	return b.conn.IsConnected() && b.conn.FlushWithContext(ctx) == nil
}

// refusal returns why the broker has ended the connection for good, as for a changed password, or nil.
func (b *broker) refusal() error {
	if !b.conn.IsClosed() {
		return nil
	}
	return b.explain(errors.Join(b.conn.LastError(), nats.ErrConnectionClosed))
}
