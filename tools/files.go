package tools

import (
	"log/slog"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/cookiefile"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/userfile"
)

// Secrets are values that a client can have typed without ever seeing them. A nil *Secrets has none.
type Secrets = session.Secrets

// ReadSecrets reads a dotenv file of NAME=value and NAME_HOSTS=a.example,b.example. Its errors quote no value.
func ReadSecrets(path string) (*Secrets, error) {
	return session.ReadSecrets(path)
}

// ReadFile reads a text file that a person may have saved with a byte-order mark.
func ReadFile(path string) ([]byte, error) {
	return userfile.Read(path)
}

// ReadStorageState reads Playwright's storageState, a cookies.txt, or a cookie extension's JSON export. It leaves out
// expired cookies, and logs a warning if no other is left.
func ReadStorageState(path string) (*browser.StorageState, error) {
	login, err := cookiefile.Read(path)
	if err != nil {
		return nil, err
	}
	if warning := login.Warning(); warning != "" {
		slog.Warn(warning, "file", path)
	}
	for _, gap := range login.State.NotCarried {
		slog.Warn("A part of the storage state is not loaded.", "file", path, "part", gap)
	}
	return login.State, nil
}
