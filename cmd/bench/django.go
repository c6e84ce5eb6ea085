package main

import (
	"bufio"
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// debianPython is the interpreter that sees Debian's python3-django.
const debianPython = "/usr/bin/python3"

//go:embed app.py
var djangoApp string

// withDjango runs work on a new Django admin site, and returns what the site's database holds afterwards.
func (b *bench) withDjango(work func(address string) error) (state []string, _ error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return nil, err
	}
	cmd := b.command(dir, debianPython, "-c", djangoApp)
	var log bytes.Buffer
	cmd.Stderr = &log
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	lines := bufio.NewReader(output)
	address, err := lines.ReadString('\n')
	if err == nil {
		err = work(strings.TrimSpace(address))
	}
	_ = input.Close()
	printed, readErr := io.ReadAll(lines)
	if err := cmd.Wait(); err != nil {
		return nil, fmt.Errorf("the Django site, which `make bench` installs: %w: %.2000s", err, &log)
	}
	if err := errors.Join(err, readErr); err != nil {
		return nil, err
	}
	err = json.Unmarshal(printed, &state)
	return state, err
}
