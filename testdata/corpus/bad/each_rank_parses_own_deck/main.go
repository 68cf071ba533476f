// Each rank parses its own deck, not the broadcast one.
package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func parse(text string) (map[string]int, error) {
	values := map[string]int{}
	lines := bufio.NewScanner(strings.NewReader(text))
	for lines.Scan() {
		var key string
		var value int
		if _, err := fmt.Sscanf(lines.Text(), "%s = %d", &key, &value); err != nil {
			return nil, err
		}
		values[key] = value
	}
	return values, lines.Err()
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		deck := "steps = 1\n"
		if c.Rank() == 0 {
			var b strings.Builder
			fmt.Fprintf(&b, "steps = %d\nrestart = 1\n", 2+rand.IntN(3))
			deck = b.String()
		}
		shared, err := mpi.BcastValue(c, deck, 0)
		if err != nil {
			return err
		}
		values, err := parse(deck + shared[:0]) // BUG: collective
		if err != nil {
			return err
		}
		if _, ok := values["restart"]; ok { // BUG: collective
			if err := c.BarrierTag("restart"); err != nil { // BUG: collective
				return err
			}
		}
		for range values["steps"] { // BUG: collective
			if err := c.Barrier(); err != nil { // BUG: collective
				return err
			}
		}
		return nil
	})
}
