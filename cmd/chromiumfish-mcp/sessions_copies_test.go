package main_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestACopyHasTheSeedThatItsOriginsProfileRecorded(t *testing.T) {
	t.Parallel()
	profile := t.TempDir()
	expect.Write(t, filepath.Join(profile, "chromiumfish-mcp.json"), `{"seed": "recorded"}`)
	c := serve(t, nil, "--caps", "sessions", "--profile-dir", profile)
	c.OK("get_status", nil).Is("persona.seed", "recorded")
	copied := c.OK("open_session", nil).Str("session")
	c.OK("get_status", args{"session": copied}).Is("persona.seed", "recorded").Lacks(profile)
}

func TestACancelledOpenSessionLeavesNoCopy(t *testing.T) {
	t.Parallel()
	w := dial(t, nil, "--caps", "sessions")
	has(t, w.call("kept", "open_session", nil), `"session":"default-`)
	// One cancellation races the call, and the other crosses its answer.
	w.begin("early", "open_session", nil)
	w.cancel("early")
	w.call("late", "open_session", nil)
	w.cancel("late")
	asked := 0
	browsertest.Eventually(t, "a list with only the kept copy", func() bool {
		asked++
		return strings.Count(w.call(fmt.Sprint("list", asked), "list_sessions", nil), `"from"`) == 1
	})
}

// refuser passes on each question, and declines it.
type refuser chan string

func (r refuser) Elicit(_ context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	r <- request.Params.Message
	response := mcp.ElicitationResponse{Action: mcp.ElicitationResponseActionDecline}
	return &mcp.ElicitationResult{ElicitationResponse: response}, nil
}

func TestQuestionsNameTheirSession(t *testing.T) {
	t.Parallel()
	config := filepath.Join(t.TempDir(), "shop.toml")
	expect.Write(t, config, "caps = 'human'\nconfirm = 'reload'\n[sessions.buyer]\n[sessions.seller]\n")
	questions := make(refuser, 1)
	c := toolstest.Start(t, toolstest.Command(t, nil, "--config", config), client.WithElicitationHandler(questions))
	c.OK("ask_user", args{"message": "Sign in, please.", "session": "seller"})
	has(t, <-questions, "session seller", "Sign in, please.")
	c.Fails("reload", nil, "declined", "not_started")
	has(t, <-questions, "session buyer", "reload")
}

func TestDoctorChecksEachSession(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	config := filepath.Join(folder, "shop.toml")
	expect.NoError(t, os.Mkdir(filepath.Join(folder, "documents"), 0o700))
	expect.Write(t, filepath.Join(folder, "documents", "letter.txt"), "Not a profile")
	expect.Write(t, config, "chrome-path = 'missing/browser'\n"+
		"[sessions.buyer]\n[sessions.seller]\nprofile-dir = 'documents'\n")
	out, _, code := toolstest.Run(t, toolstest.Command(t, nil, "doctor", "--config", config))
	if code != 1 {
		t.Errorf("doctor ended with code %d", code)
	}
	has(t, out, "ok    profile   session buyer: ", "fail  profile   session seller: ")
	out, _, _ = toolstest.Run(t, toolstest.Command(t, nil, "doctor", "--config", config, "--session", "buyer"))
	lacks(t, out, "seller", "fail  profile")
}
