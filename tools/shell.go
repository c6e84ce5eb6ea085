package tools

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/userfile"
)

type shellKey struct{}

// ForShell is for the requests of a shell command. It can show no images, so a call saves them as new files in its
// session's output folder, and the result's text begins with the paths, one a line. It checks the names of arguments
// itself, so the tool list also has those that are kept from a model for brevity.
func ForShell(ctx context.Context) context.Context {
	return context.WithValue(ctx, shellKey{}, true)
}

func isForShell(ctx context.Context) bool { return ctx.Value(shellKey{}) != nil }

// fileImages puts paths in place of a reply's images, if the call comes from a shell.
func fileImages(c *toolkit.Call, reply toolkit.Reply) toolkit.Reply {
	if reply.Images == nil || !isForShell(c.Ctx) {
		return reply
	}
	var lines []string
	for _, image := range reply.Images {
		path, err := saveImage(c, image)
		if err != nil {
			return toolkit.Failed(browser.Errorf(browser.CodeFailed,
				"the image could not be saved: %w. Give the server an --output-dir that it can write", err))
		}
		lines = append(lines, path)
	}
	if reply.Text != nil {
		lines = append(lines, *reply.Text)
	}
	reply.Images = nil
	reply.Text = new(strings.Join(lines, "\n"))
	return reply
}

func saveImage(c *toolkit.Call, image []byte) (string, error) {
	extension := strings.Replace(strings.TrimPrefix(http.DetectContentType(image), "image/"), "jpeg", "jpg", 1)
	// With the milliseconds a name is seldom taken, and then gets a number.
	moment := strings.Replace(time.Now().Format("20060102-150405.000"), ".", "-", 1)
	path, err := c.OutputPath("screenshot-" + moment + "." + extension)
	if err != nil {
		return "", err
	}
	return userfile.SaveNewBytes(path, image)
}
