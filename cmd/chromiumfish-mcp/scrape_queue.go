package main

import (
	"slices"
	"strings"
	"time"
)

const defaultQueueWait = 10 * time.Minute

var (
	queueOnlyFlags = strings.Fields("queue-creds queue-ca queue-cert queue-key queue-wait")
	// coordinatorFlags are the shared flags that mean something on a machine that loads no page.
	coordinatorFlags = strings.Fields("allowed-host config consent log-level session")
)

// declareQueue adds the flags that make scrape the coordinator of a fleet.
func (f *scrapeFlags) declareQueue() {
	queue := &f.job.Queue
	declareBroker(f.flags, queue, "have the pages loaded by the workers on the NATS server at this `URL`")
	queue.Wait = defaultQueueWait
	f.flags.Var(duration{&queue.Wait, "s"}, "queue-wait",
		"stop after this `time` with no worker or no server; 0 is no limit (default 10m)")
}

// followFleet lets the workers set the concurrency, unless the user has capped it.
func (f *scrapeFlags) followFleet() {
	if f.job.Queue.URL != "" && !f.flags.Changed("concurrency") {
		f.job.Options.Concurrency = 0
	}
}

// workerFlags returns those of the shared flags that only a machine with a browser has a use for.
func workerFlags(shared []string) []string {
	names := slices.DeleteFunc(slices.Clone(shared), func(name string) bool {
		return slices.Contains(coordinatorFlags, name) || slices.Contains(serverOnlyFlags, name)
	})
	slices.Sort(names)
	return slices.Compact(names)
}
