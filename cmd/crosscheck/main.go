// Command crosscheck type-checks packages for macOS and Windows. It reads the source of their dependencies, which takes
// a fraction of the time that compiling them for each system would.
package main

import (
	"fmt"
	"log"
	"os"

	"golang.org/x/tools/go/packages"
)

func main() {
	log.SetFlags(0)
	for _, system := range []string{"darwin", "windows"} {
		if err := check(system, os.Args[1:]); err != nil {
			log.Fatal(err)
		}
	}
}

// check prints the type errors that the packages have on an operating system, and fails if there are any.
func check(system string, patterns []string) error {
	config := &packages.Config{
		Mode: packages.LoadSyntax | packages.NeedDeps,
		Env:  append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"),
	}
	loaded, err := packages.Load(config, patterns...)
	if err != nil {
		return err
	}
	if packages.PrintErrors(loaded) > 0 || len(loaded) == 0 {
		return fmt.Errorf("%v would not compile for %s", patterns, system)
	}
	return nil
}
