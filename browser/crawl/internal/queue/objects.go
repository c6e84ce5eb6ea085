package queue

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// maxInline is the largest result that travels as a message.
	maxInline = 256 << 10
	// minBytesPerBeat is the slowest transfer of an object that is waited for.
	minBytesPerBeat = 256 << 10
	// maxObject is more than any record that the output takes.
	maxObject = 512 << 20
)

// inlineLimit leaves room for headers, also on a broker whose limit is below the usual 1 MiB.
func (b *broker) inlineLimit() int { return min(maxInline, int(b.conn.MaxPayload())/2) }

func (b *broker) transferTime(size uint64) time.Duration {
	return b.beats(leaseBeats + int(size/minBytesPerBeat))
}

func (b *broker) putObject(ctx context.Context, name string, data []byte) error {
	if len(data) > maxObject {
		return errors.New("it is too large")
	}
	ctx, cancel := context.WithTimeout(ctx, b.transferTime(uint64(len(data))))
	defer cancel()
	store, err := b.js.ObjectStore(ctx, resultBucket)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		store, err = b.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: resultBucket, TTL: leftoverAge})
	}
	if err != nil {
		return err
	}
	meta := jetstream.ObjectMeta{Name: name, Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(b.inlineLimit())}}
	_, err = store.Put(ctx, meta, bytes.NewReader(data))
	return err
}

// takeObject reads an object and deletes it.
func (b *broker) takeObject(ctx context.Context, name string) ([]byte, error) {
	defer b.deleteObject(ctx, name)
	// A broker that restarts never answers what it was asked before.
	lookup, endLookup := context.WithTimeout(ctx, b.beats(leaseBeats))
	defer endLookup()
	store, err := b.js.ObjectStore(lookup, resultBucket)
	if err != nil {
		return nil, err
	}
	info, err := store.GetInfo(lookup, name)
	if err != nil {
		return nil, err
	}
	if info.Size > maxObject {
		return nil, errors.New("it is too large")
	}
	limited, cancel := context.WithTimeout(ctx, b.transferTime(info.Size))
	defer cancel()
	return store.GetBytes(limited, name)
}

// deleteObject may fail, since the bucket drops what is old.
func (b *broker) deleteObject(ctx context.Context, name string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), b.beats(requestBeats))
	defer cancel()
	if store, err := b.js.ObjectStore(ctx, resultBucket); err == nil {
		_ = store.Delete(ctx, name)
	}
}
