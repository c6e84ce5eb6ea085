package tools

import (
	"context"
	"fmt"
	"io"
)

// Replay runs a recording through the same wrapper as a client's calls, and writes a JSON line for each reading step.
func (s *Server) Replay(ctx context.Context, recording []byte, out io.Writer) error {
	var recorded script
	if err := decodeUserJSON(recording, &recorded); err != nil {
		return fmt.Errorf("the file is no recording: %w", err)
	}
	switch {
	case recorded.Version > scriptVersion:
		return fmt.Errorf("the recording has format version %d, and this server reads up to %d. Upgrade the server", recorded.Version, scriptVersion)
	case recorded.Version < 1 || len(recorded.Steps) == 0:
		return fmt.Errorf(`the file is no recording: it needs "version": %d and a list of "steps"`, scriptVersion)
	}
	failure := func(i int, err error) error {
		return fmt.Errorf("step %d of %d (%s %.200s) failed: %s", i+1, len(recorded.Steps), recorded.Steps[i].Tool,
			s.mask.json(encode(recorded.Steps[i].Arguments)), s.mask.text(err.Error()))
	}
	// A mistake in a late step must not leave the early ones done.
	for i, st := range recorded.Steps {
		if t := s.known[st.Tool]; t == nil {
			return failure(i, fmt.Errorf("there is no tool %q. No step was run", st.Tool))
		} else if err := t.schema.RefuseUnknown("", st.Arguments); err != nil {
			return failure(i, fmt.Errorf("%w. No step was run", err))
		}
	}
	var pages pageOrder
	for i, st := range recorded.Steps {
		c := &call{ctx: ctx, server: s, name: st.Tool}
		var position int
		_, _ = fmt.Sscanf(fmt.Sprint(st.Arguments["pageId"]), "page-%d", &position)
		if pages.learn(c); position >= 1 && position <= len(pages) {
			st.Arguments["pageId"] = pages[position-1]
		}
		r := s.invoke(c, st.Arguments)
		pages.learn(c)
		if err := strayed(r); err != nil {
			return failure(i, err)
		}
		if c.tool.replay != printed {
			continue
		}
		if _, err := fmt.Fprintf(out, "%s\n", s.mask.json(merge(object{"step": i + 1, "tool": st.Tool}, object{"result": r.value()}))); err != nil {
			return err
		}
	}
	return nil
}

// strayed says why a step can't be built on. With no model to read its changes, a blocked navigation is a failure.
func strayed(r reply) error {
	if r.failure != nil {
		return fmt.Errorf("%s (%s, outcome %s)", r.failure.Message, r.failure.Code, r.failure.Outcome)
	}
	if r.result != nil && r.result.Changes != nil && r.result.Changes.NavigationBlocked() {
		return fmt.Errorf("its navigation to %s was blocked. Add the host with --allowed-host", r.result.Changes.BlockedHosts[0])
	}
	return nil
}
