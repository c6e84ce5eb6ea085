//go:build long

package tools_test

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestLongAPersonIsRecordedOnceAtATime(t *testing.T) {
	config := toolstest.Config(t)
	config.RecordFile = filepath.Join(t.TempDir(), "steps.json")
	server, err := tools.New(config)
	expect.NoError(t, err)
	t.Cleanup(func() { expect.NoError(t, server.Close()) })
	address := browsertest.NewSite(t).Page("/", "Welcome")
	ctx, finish := context.WithCancel(t.Context())
	defer finish()
	summary, err := server.RecordPerson(ctx, address, func() {
		defer finish()
		_, err := server.RecordPerson(ctx, address, finish)
		expect.Error(t, err, "being recorded already")
	})
	expect.NoError(t, err)
	same(t, summary.Steps, 1)
}
