// The deck is parsed into a map of lists. The root's block is one longer than the others'.
package main

import (
	"os"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type deck map[string][]string

func (d deck) number(key string, deflt int) int {
	if all := d[key]; len(all) > 0 {
		if n, err := strconv.Atoi(all[len(all)-1]); err == nil {
			return n
		}
	}
	return deflt
}

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		text, _ := os.ReadFile("deck.txt")
		d := deck{}
		for line := range strings.Lines(string(text)) {
			key, value, _ := strings.Cut(line, "=")
			d[key] = append(d[key], strings.TrimSpace(value))
		}
		n := d.number("cells", 8)
		block := make([]float64, n/world.Size())
		if world.Rank() == 0 {
			block = append(block, 0)
		}
		var all []float64
		return world.Allgather(block, &all) // BUG: collective
	})
}
