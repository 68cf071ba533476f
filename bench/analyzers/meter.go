//go:build linux

package main

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/mpivet/mpivet/bench/internal/harness"
)

// With these variables set, this program is the meter: a vet tool that runs another and logs what it cost.
const (
	toolVariable = "METER_TOOL"
	logVariable  = "METER_LOG"
)

// A cost is what the processes of a tool used.
type cost struct {
	all   float64 // CPU seconds
	named float64 // those spent on the packages that were named, not on their dependencies
	peak  int64   // the largest resident set, in KiB
}

// measure vets a workload with a tool, through the meter.
func measure(w workload, tool string) (total cost, err error) {
	self, err := os.Executable()
	if err != nil {
		return total, err
	}
	log, err := os.CreateTemp("", "meter")
	if err != nil {
		return total, err
	}
	defer os.Remove(log.Name())
	defer log.Close()
	vet := []string{"env", toolVariable + "=" + tool, logVariable + "=" + log.Name(), "go", "vet", "-json", "-vettool=" + self}
	out, err := harness.RunIn(w.dir, append(vet, w.patterns...)...)
	if err != nil {
		return total, err
	}
	if strings.Contains(out, `"error":`) {
		return total, fmt.Errorf("%s failed:\n%s", tool, out)
	}
	for {
		var c cost
		if _, err := fmt.Fscan(log, &c.all, &c.named, &c.peak); err != nil {
			return total, nil // the end of the log
		}
		total = cost{total.all + c.all, total.named + c.named, max(total.peak, c.peak)}
	}
}

func meter() error {
	last := os.Args[len(os.Args)-1]
	if last == "-V=full" {
		// A new identity keeps go vet from answering out of its cache.
		fmt.Println("meter version devel buildID=" + rand.Text())
		return nil
	}
	tool := exec.Command(os.Getenv(toolVariable), os.Args[1:]...)
	tool.Stdout, tool.Stderr = os.Stdout, os.Stderr
	if !strings.HasSuffix(last, ".cfg") {
		return tool.Run()
	}
	data, err := os.ReadFile(last)
	if err != nil {
		return err
	}
	var unit struct{ VetxOnly bool }
	if err := json.Unmarshal(data, &unit); err != nil {
		return err
	}
	if err := tool.Run(); err != nil {
		return err
	}
	c := costOf(tool.ProcessState)
	if !unit.VetxOnly {
		c.named = c.all
	}
	log, err := os.OpenFile(os.Getenv(logVariable), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(log, c.all, c.named, c.peak)
	return errors.Join(err, log.Close())
}
