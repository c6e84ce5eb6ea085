package tools_test

import (
	"io"
	"net"
	"path/filepath"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestEachRowGetsTheLiveView(t *testing.T) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	expect.NoError(t, err)
	expect.NoError(t, free.Close())
	config := toolstest.Config(t)
	config.Caps = []string{"automation"}
	config.LiveView = free.Addr().String()
	config.LiveViewFile = filepath.Join(t.TempDir(), "address")
	summary, err := tools.ReplayEach(t.Context(), config, tools.ReplayTable{
		Recording: []byte(`{"version": 2, "steps": [{"tool": "search_pages", "arguments": {"text": "{{name}}"}}]}`),
		Table:     []byte("name\nAda\nBea\n"),
		Progress:  filepath.Join(t.TempDir(), "progress.jsonl"),
	}, io.Discard)
	expect.NoError(t, err)
	same(t, summary.OK, 2)
}
