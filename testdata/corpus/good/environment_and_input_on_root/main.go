// Only the root reads standard input and the environment; others get commands by broadcast.
package main

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"log"
	"os"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func commands(c *mpi.Comm) iter.Seq[string] {
	return func(yield func(string) bool) {
		in := bufio.NewScanner(io.MultiReader(strings.NewReader("sum\nsync\n"), os.Stdin))
		for {
			line := "quit"
			if c.Rank() == 0 && in.Scan() {
				line = in.Text()
			}
			if err := c.Bcast(&line, 0); err != nil {
				log.Fatal(err)
			}
			if line == "quit" || !yield(line) {
				return
			}
		}
	}
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		for command := range commands(c) {
			var err error
			switch strings.ToLower(command) {
			case "sum":
				_, err = mpi.AllreduceValue(c, 1, mpi.Sum)
			case "sync":
				err = c.Barrier()
			default:
				if c.Rank() == 0 {
					fmt.Println("unknown command", command)
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
