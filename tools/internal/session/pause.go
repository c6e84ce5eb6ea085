package session

import (
	"context"
	"sync"
)

// Hold is why a session's actions wait. The zero value holds nothing.
type Hold struct {
	Paused, TakenOver bool
	// Interventions counts the take-overs that are over and in which the person acted.
	Interventions int
}

// IsOn says whether actions have to wait.
func (h Hold) IsOn() bool { return h.Paused || h.TakenOver }

// holdState keeps a session's Hold.
type holdState struct {
	mu   sync.Mutex
	hold Hold
	// released is nil unless the hold is on, and is closed when that ends.
	released chan struct{}
	// endBusy lets the idle timeout run again.
	endBusy func()
}

// Hold says whether a person has paused the session or taken it over.
func (s *Session) Hold() Hold {
	s.held.mu.Lock()
	defer s.held.mu.Unlock()
	return s.held.hold
}

// IsWithPerson says whether a person has paused the session, taken it over, or has it to answer a question.
func (s *Session) IsWithPerson() bool {
	return s.Hold().IsOn() || len(s.Person.currentHolds()) > 0
}

// SetPaused pauses the session or resumes it. An action that is under way runs to its end.
func (s *Session) SetPaused(paused bool) {
	s.changeHold(func(h *Hold) { h.Paused = paused })
}

// changeHold also keeps the idle timeout from closing the browser of an agent that is only waiting.
func (s *Session) changeHold(change func(*Hold)) {
	state := &s.held
	state.mu.Lock()
	defer state.mu.Unlock()
	change(&state.hold)
	switch {
	case state.hold.IsOn() && state.released == nil:
		state.released = make(chan struct{})
		state.endBusy = s.Busy()
	case !state.hold.IsOn() && state.released != nil:
		close(state.released)
		state.released = nil
		state.endBusy()
	}
}

// AwaitRelease returns once the session is neither paused nor taken over, or with the cause of ctx's end.
func (s *Session) AwaitRelease(ctx context.Context) error {
	for {
		s.held.mu.Lock()
		released := s.held.released
		s.held.mu.Unlock()
		if released == nil {
			return nil
		}
		select {
		case <-released:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
