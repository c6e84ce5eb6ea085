package queue

import (
	"encoding/json"
	"fmt"
	"log/slog"

	"github.com/nats-io/nats.go"
)

const (
	// maxSlots bounds what one worker may announce.
	maxSlots = 1024
	// maxMissed is how many offers of a job may be lost before that is worth a warning.
	maxMissed = 2
)

// member is a worker that the Dispatcher has heard of.
type member struct {
	presence
	quiet int // beats since then
}

func (d *Dispatcher) onPresence(m *nats.Msg) {
	var said presence
	if err := json.Unmarshal(m.Data, &said); err != nil || said.Slots < 0 || said.Slots > maxSlots {
		return
	}
	switch wasKnown := d.note(said); {
	case said.Slots > 0 && !wasKnown:
		slog.Info("A worker has joined", "worker", said.Name, "concurrency", said.Slots)
	case said.Slots == 0 && wasKnown:
		slog.Info("A worker has left", "worker", said.Name)
	}
}

func (d *Dispatcher) note(said presence) (wasKnown bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	known := d.workers[said.ID]
	if known != nil {
		d.dropLocked(known)
	}
	if said.Slots > 0 {
		d.workers[said.ID] = &member{presence: said}
		d.slots += said.Slots
	}
	if known == nil {
		signal(d.resized)
	}
	return known != nil
}

func (d *Dispatcher) dropLocked(worker *member) {
	delete(d.workers, worker.ID)
	d.slots -= worker.Slots
}

// sweep lets a beat pass for all workers and jobs. It returns what keeps the jobs from being done, or "".
func (d *Dispatcher) sweep() (obstacle string) {
	d.mu.Lock()
	d.beat++
	lost, anyIdle := d.ageWorkersLocked()
	for _, p := range d.jobs {
		d.ageLocked(p, anyIdle)
	}
	obstacle = d.obstacleLocked()
	d.mu.Unlock()
	for _, name := range lost {
		slog.Warn("A worker has fallen silent; its pages go to the others", "worker", name)
	}
	return obstacle
}

func (d *Dispatcher) ageWorkersLocked() (lost []string, anyIdle bool) {
	for _, worker := range d.workers {
		worker.quiet++
		if worker.quiet >= leaseBeats {
			d.dropLocked(worker)
			lost = append(lost, worker.Name)
		}
		anyIdle = anyIdle || (worker.Idle && worker.quiet < requestBeats)
	}
	return lost, anyIdle
}

func (d *Dispatcher) obstacleLocked() (obstacle string) {
	for _, p := range d.jobs {
		switch {
		case p.lease != "":
			return ""
		case p.unpublished != nil:
			obstacle = fmt.Sprintf("the broker at %s takes no jobs: %v", d.name, p.unpublished)
		case len(d.workers) > 0 && p.missed > maxMissed && obstacle == "":
			obstacle = "workers are connected but take no job. See their logs, and their permissions on the broker"
		case len(d.workers) == 0 && obstacle == "":
			obstacle = "no worker is connected. Start one with: chromiumfish-mcp worker --queue " + d.name
		}
	}
	return obstacle
}
