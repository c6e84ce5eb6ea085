package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
)

// statusCalls is how many calls each client makes in a run that measures the transport alone.
const statusCalls = 200

// sessions measures one server over HTTP, with a client in each of its sessions. One session alone is the baseline.
func (b *bench) sessions(ctx context.Context) error {
	if !b.wants("sessions") || len(b.among(ours)) == 0 {
		return nil
	}
	t := table{
		title: "Sessions over HTTP",
		head: []string{
			"Sessions and clients", "Form calls a second", "`get_status` calls a second", "Server, MB",
			"Server for each session, MB", "Browser for each session, MB", "The same with shared memory divided, MB",
		},
	}
	for _, count := range slices.Compact([]int{1, b.sessionCount}) {
		row, err := b.measureSessions(ctx, count)
		if err != nil {
			return fmt.Errorf("%d sessions: %w", count, err)
		}
		t.add(row...)
	}
	t.print()
	return nil
}

func (b *bench) measureSessions(ctx context.Context, count int) (row []string, err error) {
	server, err := b.listen(ctx, count)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, server.close()) }()
	forms, err := b.callRate(ctx, server.clients, 5, formJob)
	if err != nil {
		return nil, err
	}
	pid := server.cmd.Process.Pid
	own, tree := resident(pid)
	divided := proportionalBelow(pid)
	statuses, err := b.callRate(ctx, server.clients, statusCalls, statusJob)
	if err != nil {
		return nil, err
	}
	each := func(megabytes float64) string { return number(megabytes / float64(count)) }
	return []string{
		strconv.Itoa(count), number(forms), number(statuses), number(own), each(own), each(tree - own), each(divided),
	}, nil
}

func statusJob(ctx context.Context, s *session, _ siteRun) (sample, error) {
	_, err := s.call(ctx, toolCall{"get_status", object{}})
	return sample{}, err
}

// callRate returns the median calls a second of all the clients together. In each run, they all repeat a job at once.
func (b *bench) callRate(ctx context.Context, clients []*session, repeats int, work job) (float64, error) {
	var rates []sample
	for range b.runs + 1 {
		before := requestsOf(clients)
		started := time.Now()
		group, ctx := errgroup.WithContext(ctx)
		for _, client := range clients {
			group.Go(func() error {
				for range repeats {
					if _, err := work(ctx, client, b.site.newRun()); err != nil {
						return err
					}
				}
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			return 0, err
		}
		rates = append(rates, sample{value: float64(requestsOf(clients)-before) / time.Since(started).Seconds()})
	}
	// The first run is the warm-up, in which the browsers start.
	return median(rates[1:], func(s sample) float64 { return s.value }), nil
}

func requestsOf(clients []*session) (count int64) {
	for _, client := range clients {
		count += client.lastID
	}
	return count
}
