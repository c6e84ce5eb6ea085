package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

var recordCommand = command{
	name: "record", usage: "FILE [URL] [FLAGS]",
	about: "Open a window, and write what you do in it as steps for replay. Close it or press Ctrl-C to finish.",
	setUp: func(*flagGroup) runner { return record },
}

func record(ctx context.Context, in invocation) error {
	if len(in.arguments) < 1 || len(in.arguments) > 2 || strings.Contains(in.arguments[0], "://") {
		return errors.New("give the file to write and then an address, as in: record steps.json https://shop.example")
	}
	path, err := expandPath(in.arguments[0])
	if err != nil {
		return err
	}
	address := strings.Join(in.arguments[1:], "")
	config := in.config
	if config.Browser.Attach != nil {
		return errors.New("record opens a window of its own. Leave --attach out")
	}
	if config.Browser.Persona.VirtualDisplay && config.LiveView == "" {
		return errors.New("nobody can see the window on a --virtual-display. Leave that out, or add --live-view")
	}
	if err := checkWritable(path); err != nil {
		return err
	}
	config.RecordFile = path
	config.Browser.Persona.Headed = !config.Browser.Persona.VirtualDisplay
	config.Browser.Dialogs = "ask"
	return withServer(config, func(s *tools.Server) error {
		summary, err := s.RecordPerson(ctx, address, func() {
			warn("Recording to %s. Close the window, or press Ctrl-C, to finish.", path)
		})
		if err != nil {
			return err
		}
		return reportRecording(path, summary)
	})
}

// checkWritable spares the person a job whose recording could not be kept.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is no plain file. Name a file, such as steps.json", path)
	}
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	var trial *os.File
	if err == nil {
		trial, err = os.CreateTemp(filepath.Dir(path), ".record-*")
	}
	if err != nil {
		return fmt.Errorf("%s can't be written: %w. Give another path", path, err)
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

func reportRecording(path string, summary tools.RecordingSummary) error {
	switch {
	case summary.Failure != nil:
		return fmt.Errorf("the recording %s is not whole: %w", path, summary.Failure)
	case summary.Steps == 0:
		return errors.New("no step was recorded. Give an address, or go to one in the window")
	}
	fmt.Printf("Recorded %d steps in %s.\n", summary.Steps, path)
	if len(summary.Secrets) > 0 {
		fmt.Println("It has placeholders for secrets. Define them in a file, and give that to replay as --secrets:")
	}
	for _, secret := range summary.Secrets {
		fmt.Printf("  %s=...\n  %[1]s_HOSTS=%s\n", secret.Name, strings.Join(secret.Hosts, ","))
	}
	for _, upload := range summary.Uploads {
		if filepath.IsAbs(upload) {
			fmt.Printf("It uploads %s, so replay needs --upload-dir %s\n", upload, filepath.Dir(upload))
		} else {
			fmt.Printf("It uploads %s. Write its whole path into the file, and give replay --upload-dir.\n", upload)
		}
	}
	if len(summary.NotRecorded) == 0 {
		return nil
	}
	for _, gap := range summary.NotRecorded {
		fmt.Printf("Not recorded, %s.\n", gap)
	}
	fmt.Println(`Add steps for that, or see that the job can do without. Then remove "notRecorded" from the file.`)
	return exitError(2)
}
