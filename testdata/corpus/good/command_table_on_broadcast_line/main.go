// Rank 0 broadcasts each line's length and then its bytes, so all ranks look up and run the same command.
package main

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(w *mpi.Comm) error {
	steps := 0
	commands := map[string]func() error{
		"step": func() error { steps++; return nil },
		"sync": w.Barrier,
	}
	var sc *bufio.Scanner
	if w.Rank() == 0 {
		sc = bufio.NewScanner(strings.NewReader("step\nsync\n"))
	}
	for {
		n := -1
		var line []byte
		if w.Rank() == 0 && sc.Scan() {
			line = sc.Bytes()
			n = len(line)
		}
		if err := w.Bcast(&n, 0); err != nil {
			return err
		}
		if n < 0 {
			return nil
		}
		if w.Rank() != 0 {
			line = make([]byte, n)
		}
		if err := w.Bcast(line, 0); err != nil {
			return err
		}
		cmd, ok := commands[string(line)]
		if !ok {
			return fmt.Errorf("unknown command %q", line)
		}
		if err := cmd(); err != nil {
			return err
		}
	}
}
