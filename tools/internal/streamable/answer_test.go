package streamable

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyAnOpenStreamGetsHeartbeats(t *testing.T) {
	for contentType, want := range map[string]string{eventStream: ":\n\n:\n\n", "application/json": ""} {
		synctest.Test(t, func(t *testing.T) {
			sent := httptest.NewRecorder()
			answer := newAnswerWriter(sent, httptest.NewRequest(http.MethodPost, "/mcp", nil))
			answer.Header().Set("Content-Type", contentType)
			answer.WriteHeader(http.StatusOK)
			time.Sleep(2*heartbeatInterval + time.Second)
			answer.stopHeartbeat()
			time.Sleep(time.Hour)
			if _, delivered := answer.state(); delivered || sent.Body.String() != want {
				t.Errorf("%s: sent %q, and took it for the answer: %v", contentType, sent.Body, delivered)
			}
		})
	}
}

func TestAMalformedPartDoesNotHideACancellation(t *testing.T) {
	m, err := parse([]byte(`{"params":{"_meta":5,"requestId":1},"method":"notifications/cancelled"}`))
	if err != nil || m.Method != "notifications/cancelled" {
		t.Errorf("got the method %q and %v", m.Method, err)
	}
}
