package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/chromiumfishmcp/chromiumfish-mcp/download"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools"
)

// missingBuilds returns the builds of ChromiumFish that the first call of any session would have to fetch.
func missingBuilds(server tools.Config) (missing []download.Source) {
	for _, session := range server.EachSession() {
		b := session.Browser
		_, cached := b.Source.Cached()
		if b.Attach == nil && b.Path == "" && b.Engine != "system" && !cached && !slices.Contains(missing, b.Source) {
			missing = append(missing, b.Source)
		}
	}
	return missing
}

// offerDownload asks the user, if there is one at a terminal, and otherwise says how to download.
func offerDownload(ctx context.Context) (accepted bool) {
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) {
		fmt.Print("Download ChromiumFish (a few hundred MB) now, so that the first call need not wait? [Y/n] ")
		if readYes(ctx) {
			return true
		}
	}
	fmt.Println("ChromiumFish is not downloaded yet, so the first call will wait for it. " +
		"To fetch it ahead of time, add --download or run `" + program + " install`.")
	return false
}

// readYes takes an empty line for yes, and the end of the input or an interrupt for no.
func readYes(ctx context.Context) bool {
	answered := make(chan bool, 1)
	// A read of the terminal can't be cancelled. After an interrupt this goroutine ends with the program.
	go func() {
		line, err := bufio.NewReader(os.Stdin).ReadString('\n')
		word := strings.ToLower(strings.TrimSpace(line))
		answered <- err == nil && slices.Contains([]string{"", "y", "yes"}, word)
	}()
	select {
	case yes := <-answered:
		return yes
	case <-ctx.Done():
		return false
	}
}

func downloadAhead(ctx context.Context, builds []download.Source, progress download.Progress) error {
	for _, build := range builds {
		path, err := build.Install(ctx, progress)
		if err != nil {
			return fmt.Errorf("the clients are set up, but ChromiumFish was not downloaded: %w", err)
		}
		fmt.Println("ChromiumFish is at", path)
	}
	return nil
}
