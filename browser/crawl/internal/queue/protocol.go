// Package queue carries jobs from a [Dispatcher] to workers on other machines, over NATS JetStream. It does not know
// what a job, a question or a result holds.
//
// # A job's way
//
// The Dispatcher publishes a job to a work-queue stream that all runs share. A worker with a free slot pulls it and
// claims it from the Dispatcher, which grants one claim at a time. While it works, the worker tells the broker and the
// Dispatcher so on every beat. It then sends the result, and acknowledges the job.
//
// # What may be lost
//
// Any message may be lost or come twice. The Dispatcher publishes a job again if its holder falls silent, or if it
// stays unclaimed beside an idle worker, so the broker need keep nothing. The claim makes copies harmless. Jobs
// therefore have no message id, and the broker's duplicate window can't swallow a retry.
//
// Silence is counted in beats during which the broker answered, so that nobody is blamed for an outage or for the
// Dispatcher's own partition.
package queue

import (
	"strings"
	"time"
)

const (
	jobStream    = "CHROMIUMFISH_JOBS"
	resultBucket = "chromiumfish-results"

	jobsSubject     = "chromiumfish.jobs"     // followed by the lane and the run
	runSubject      = "chromiumfish.run"      // followed by the run
	presenceSubject = "chromiumfish.presence" // workers announce themselves here
	rollCallSubject = "chromiumfish.rollcall" // and do so at once when asked here
)

const (
	defaultBeat = time.Second
	// leaseBeats is how long the holder of a job may be silent.
	leaseBeats = 10
	// requestBeats is how long a request waits for its answer.
	requestBeats = 3
	// orphanBeats is how long a worker goes on with a job whose Dispatcher does not answer.
	orphanBeats = 5
	// declareTimeout is how long the broker gets to make the queue. That work does not shrink with the beat.
	declareTimeout = 10 * time.Second
	// leftoverAge is how long the broker keeps what a killed process has left there.
	leftoverAge = time.Hour
)

// Lane is a kind of job with slots of its own.
type Lane string

// A job in the Main lane may wait for one in the Side lane, so that must never need the same slot.
const (
	Main Lane = "main"
	Side Lane = "side"
)

// The headers of a job, of a worker's request, and of the answer.
const (
	runHeader     = "Run"
	jobHeader     = "Job"
	verbHeader    = "Verb"
	workerHeader  = "Worker"
	leaseHeader   = "Lease"
	objectHeader  = "Object" // names the object that holds a result too large for a message
	verdictHeader = "Verdict"
)

// verb is what a worker's request is for.
type verb string

const (
	verbClaim      verb = "claim"
	verbClaimAlone verb = "claim-alone" // the worker has no other job of the Main lane
	verbAlive      verb = "alive"
	verbAsk        verb = "ask"
	verbDone       verb = "done"
	verbDecline    verb = "decline" // with a result that stands if no worker does better
	verbFail       verb = "fail"    // the result could not be sent; the body says why
	verbCrash      verb = "crash"   // a part of the worker died, and took all its jobs with it
	verbReturn     verb = "return"  // the worker is leaving; the body says why, if it is broken
)

// verdict is the Dispatcher's answer.
type verdict string

const (
	verdictOK    verdict = "ok"
	verdictGone  verdict = "gone"  // the job is over, or another's
	verdictAlone verdict = "alone" // the job may have killed a worker, so it must run by itself
	verdictPass  verdict = "pass"  // this worker has declined the job, and others have yet to see it
)

// presence is what a worker says of itself on every beat. No slots means that it is leaving.
type presence struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Slots int    `json:"slots"`
	Idle  bool   `json:"idle"`
}

func subject(tokens ...string) string { return strings.Join(tokens, ".") }
