package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

var workerCommand = command{
	name: "worker", usage: "--queue URL [FLAGS]",
	about: "Load pages for each scrape --queue on the same NATS server, until it is stopped.",
	setUp: func(flags *flagGroup) runner {
		var queue crawl.Queue
		declareBroker(flags, &queue, "take pages from the NATS server at this `URL`, such as nats://HOST:4222")
		concurrency := flags.Int("concurrency", 4, "how many `pages` at once, 1 to 32")
		return func(ctx context.Context, in invocation) error {
			if err := in.noArguments(); err != nil {
				return err
			}
			return work(ctx, in.config, queue, *concurrency)
		}
	},
}

func work(ctx context.Context, config tools.Config, queue crawl.Queue, concurrency int) error {
	switch {
	case queue.URL == "":
		return errors.New("worker needs the NATS server that scrape uses, as in --queue nats://HOST:4222")
	case concurrency < 1 || concurrency > maxConcurrency:
		return fmt.Errorf("--concurrency takes a number from 1 to %d", maxConcurrency)
	}
	// Without the machine's name, the process's number still tells workers apart.
	machine, _ := os.Hostname()
	name := fmt.Sprintf("%s/%d", machine, os.Getpid())
	return withServer(config, func(s *tools.Server) error { return s.Work(ctx, queue, name, concurrency) })
}

func declareBroker(flags *flagGroup, queue *crawl.Queue, usage string) {
	flags.StringVar(&queue.URL, "queue", "", usage+"; it may hold USER:PASSWORD@ or TOKEN@")
	flags.path(&queue.Credentials, "queue-creds", "sign in to that server with this .creds `file`")
	flags.path(&queue.CA, "queue-ca", "reach it over TLS, and trust the authority in this PEM `file`")
	flags.path(&queue.Cert, "queue-cert", "show it the client certificate in this PEM `file`")
	flags.path(&queue.Key, "queue-key", "the PEM `file` with that certificate's key")
}
