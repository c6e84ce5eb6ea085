package tools

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
)

// label returns the label under which a session is counted. A copy counts as its origin, since each label is kept
// for as long as the server runs.
func (m *member) label() string {
	return fmt.Sprintf("session=%q", cmp.Or(m.definition().name(), defaultSessionName))
}

// measure counts a client's call that has ended. It counts for the server and again for the session,
// since a session's token may see only its own numbers.
func (s *Server) measure(c *toolkit.Call, reply toolkit.Reply, started time.Time) {
	// A copy shares its origin's policy, so that finds the defined session of any call.
	at := slices.IndexFunc(s.sessions.defined, func(m *member) bool { return m.policy == c.Policy })
	if c.Parent != nil || at < 0 {
		return
	}
	m := s.sessions.defined[at]
	tool := "unknown"
	if s.known[c.Name] != nil {
		tool = c.Name
	}
	code := "ok"
	if reply.Failure != nil {
		code = reply.Failure.Code
	}
	calls := fmt.Sprintf("chromiumfish_calls_total{%s,tool=%q,code=%q}", m.label(), tool, code)
	duration := fmt.Sprintf("chromiumfish_call_duration_seconds{%s}", m.label())
	buckets := []float64{0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60}
	for _, set := range []*metrics.Set{s.counters, m.counters} {
		set.GetOrCreateCounter(calls).Inc()
		set.GetOrCreatePrometheusHistogramExt(duration, buckets).UpdateDuration(started)
	}
}

func (s *Server) countRefusal(reason string) {
	s.counters.GetOrCreateCounter(fmt.Sprintf("chromiumfish_http_refused_total{reason=%q}", reason)).Inc()
}

// writeMetrics writes in Prometheus's format what a request may know. It sends nothing to any browser, so it answers
// while one hangs.
func (s *Server) writeMetrics(ctx context.Context, w io.Writer) {
	metrics.ExposeMetadata(true)
	now := metrics.NewSet()
	for _, m := range s.sessions.visible(ctx) {
		add := func(name string, amount int) {
			now.GetOrCreateGauge(fmt.Sprintf("chromiumfish_%s{%s}", name, m.label()), nil).Add(float64(amount))
		}
		add("calls_running", int(m.session.Running.Load()))
		add("pages", len(m.session.Browser.OpenPages()))
		add("browsers", oneIf(m.session.Browser.Status().Running))
		add("throwaway_sessions", oneIf(m.origin != nil))
	}
	now.WritePrometheus(w)
	if ctx.Value(scopeKey{}) == nil {
		s.counters.WritePrometheus(w)
		metrics.WriteProcessMetrics(w)
		return
	}
	for _, m := range inScope(ctx, s.sessions.defined) {
		m.counters.WritePrometheus(w)
	}
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
