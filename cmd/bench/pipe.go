package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// pipedBrowser is Chromium with no server: commands go straight down its pipe.
type pipedBrowser struct {
	cmd               *exec.Cmd
	commands, answers *os.File
	reader            *bufio.Reader
	lastID            int
	// session is the page that commands go to, once there is one.
	session string
	// frame is that page's main frame, and world the latest isolated world in it.
	frame   string
	world   int
	started time.Time
}

type pipeMessage struct {
	ID     int
	Method string
	Result struct {
		TargetID, SessionID string
		ExecutionContextID  int
		Result              struct{ Value json.RawMessage }
	}
	Error json.RawMessage
}

func (b *bench) startBrowser(switches []string) (*pipedBrowser, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return nil, err
	}
	browserIn, commands, inErr := os.Pipe()
	answers, browserOut, outErr := os.Pipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	cmd := b.command(dir, b.chrome, append([]string{"--user-data-dir=" + dir}, switches...)...)
	cmd.ExtraFiles = []*os.File{browserIn, browserOut}
	p := &pipedBrowser{
		cmd: cmd, commands: commands, answers: answers, reader: bufio.NewReader(answers), started: time.Now(),
	}
	err = cmd.Start()
	return p, errors.Join(err, browserIn.Close(), browserOut.Close())
}

// post sends a command and waits for nothing. A browser that is gone fails the next wait.
func (p *pipedBrowser) post(method string, params object) {
	p.lastID++
	message := object{"id": p.lastID, "method": method, "params": params}
	if p.session != "" {
		message["sessionId"] = p.session
	}
	encoded, _ := json.Marshal(message)
	_, _ = p.commands.Write(append(encoded, 0))
}

// await reads up to an event or, for "", the reply to the latest command.
func (p *pipedBrowser) await(event string) (pipeMessage, error) {
	_ = p.answers.SetReadDeadline(time.Now().Add(callTimeout))
	for {
		var m pipeMessage
		text, err := p.reader.ReadBytes(0)
		if err == nil {
			err = json.Unmarshal(text[:len(text)-1], &m)
		}
		switch {
		case err != nil:
			return m, err
		case m.Error != nil:
			return m, fmt.Errorf("the browser refused a command: %s", m.Error)
		case m.Method == event && (event != "" || m.ID == p.lastID):
			return m, nil
		}
	}
}

func (p *pipedBrowser) call(method string, params object) (pipeMessage, error) {
	p.post(method, params)
	return p.await("")
}

func (p *pipedBrowser) close() error {
	processes := family(p.cmd.Process.Pid)
	p.session = ""
	p.post("Browser.close", object{})
	err := awaitExit(processes)
	_ = p.cmd.Wait()
	return errors.Join(err, p.commands.Close(), p.answers.Close())
}
