// Package liveview serves the page on which a person watches a server's sessions, pauses them, takes one over and
// answers questions.
//
// The page keeps one WebSocket open, and each such connection is a viewer. Viewers pull: each one reads the state when
// it is ready for more, so nothing that the agent does ever waits for one.
package liveview

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/gate"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/userfile"
)

// View is a server's live view. It is safe for concurrent use.
type View struct {
	listener net.Listener
	place    place
	token    string
	// marker names a header of each answer. It is random, or a site could send it to learn that it is being watched.
	marker string
	// file holds the address while the view runs. It may be empty.
	file     string
	sessions func() []*session.Session
	// absenceLimit is the constant of that name, except in tests.
	absenceLimit time.Duration

	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup

	// mu guards the rest. Its holder waits for nothing.
	mu        sync.Mutex
	viewers   map[*viewer]struct{}
	takeOvers map[*session.Session]*takeOver
	cards     []*Card
	calls     callList
}

// Listen opens the port, and answers nothing until Start. Close releases the View.
func Listen(address string) (*View, error) {
	listener, place, err := listen(address)
	if err != nil {
		return nil, err
	}
	v := &View{
		listener:     listener,
		place:        place,
		token:        newToken(),
		marker:       "X-" + rand.Text(),
		absenceLimit: absenceLimit,
		viewers:      map[*viewer]struct{}{},
		takeOvers:    map[*session.Session]*takeOver{},
	}
	v.life, v.end = context.WithCancel(context.Background())
	return v, nil
}

func newToken() string {
	secret := make([]byte, 20)
	_, _ = rand.Read(secret)
	return hex.EncodeToString(secret)
}

// Token is what lets a person in. No result may hold it.
func (v *View) Token() string { return v.token }

// OffLimits keeps a browser that the agent drives away from the view.
func (v *View) OffLimits() *browser.OffLimits {
	return &browser.OffLimits{Port: v.place.port, IsHost: v.place.isOwnHost, Token: v.token, Header: v.marker}
}

func (v *View) address() string { return "http://" + v.place.hostPort() + "/?token=" + v.token }

// Start serves the sessions, and tells the address to the log and to a file, unless that is empty.
func (v *View) Start(sessions func() []*session.Session, file string) error {
	v.sessions = sessions
	if file != "" {
		if err := writeAddress(file, v.address()); err != nil {
			return fmt.Errorf("--live-view-file: %w. Give a path that you can write", err)
		}
		v.file = file
	}
	v.spawn(func() {
		if err := gate.Serve(v.life, v.listener, v); err != nil {
			slog.Error("The live view has stopped.", "error", err)
		}
	})
	// Without its address the view is of no use, so no log level may hide that.
	level := slog.LevelInfo
	for level < slog.LevelError && file == "" && !slog.Default().Enabled(v.life, level) {
		level += slog.LevelWarn - slog.LevelInfo
	}
	slog.Log(v.life, level, "The live view is open.", "url", v.address())
	if !v.place.isLoopback {
		slog.Warn("The live view can be reached from other machines, and is not encrypted. " +
			"On a network that you don't trust, use 127.0.0.1 and an SSH tunnel.")
	}
	return nil
}

func writeAddress(file, address string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return userfile.Write(file, strings.NewReader(address+"\n"))
}

// Close hands back what is taken over, disconnects the viewers and removes the file. A nil *View has nothing to close.
func (v *View) Close() {
	if v == nil {
		return
	}
	v.update(v.end)
	_ = v.listener.Close()
	v.workers.Wait()
	// Another server may have written its own address there since.
	if kept, err := os.ReadFile(v.file); err == nil && strings.Contains(string(kept), v.token) {
		_ = os.Remove(v.file)
	}
}

// HasViewer says whether anybody has the page open.
func (v *View) HasViewer() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return len(v.viewers) > 0
}

// spawn runs work on a goroutine that Close waits for. A panic is logged, and ends that work alone.
func (v *View) spawn(work func()) {
	v.workers.Go(func() { survive(work) })
}

func survive(work func()) {
	_ = browser.Catch(func() error {
		work()
		return nil
	})
}

// update runs change with mu held, and then wakes the viewers.
func (v *View) update(change func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	change()
	for viewer := range v.viewers {
		viewer.wake()
	}
}
