package browsertest

import (
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// Process is a running process.
type Process struct {
	PID, Parent int
	// ResidentKB is the memory that it has in RAM.
	ResidentKB  int
	CommandLine string
}

// Processes lists the machine's running processes, with ps. It panics if ps fails, since an empty list would say
// that every process has ended.
func Processes() (all []Process) {
	out, err := exec.Command("ps", "-A", "-ww", "-o", "pid=,ppid=,rss=,stat=,args=").Output()
	if err != nil {
		panic(fmt.Errorf("listing the processes with ps: %w", err))
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		if len(fields) < 5 || strings.HasPrefix(fields[3], "Z") {
			continue
		}
		p := Process{CommandLine: strings.Join(fields[4:], " ")}
		p.PID, _ = strconv.Atoi(fields[0])
		p.Parent, _ = strconv.Atoi(fields[1])
		p.ResidentKB, _ = strconv.Atoi(fields[2])
		all = append(all, p)
	}
	return all
}

// Alive says whether a process is still running.
func Alive(pid int) bool {
	return slices.ContainsFunc(Processes(), func(p Process) bool { return p.PID == pid })
}

// Descendants returns the ids of the processes under root whose command line has part.
func Descendants(root int, part string) (found []int) {
	all := Processes()
	for family := []int{root}; len(family) > 0; family = family[1:] {
		for _, p := range all {
			if p.Parent != family[0] {
				continue
			}
			family = append(family, p.PID)
			if strings.Contains(p.CommandLine, part) {
				found = append(found, p.PID)
			}
		}
	}
	return found
}
