// The root, the width and the tag come from constant texts, and no other values would work.
package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const layout = "root=0 width=3 tag=7"

func setting(name string) int {
	for _, field := range strings.Fields(layout) {
		if key, text, _ := strings.Cut(field, "="); key == name {
			n, err := strconv.Atoi(text)
			if err != nil {
				panic(err)
			}
			return n
		}
	}
	panic("no setting " + name)
}

func main() { mpi.Main(run) }

func run(c *mpi.Comm) error {
	if c.Rank() != 0 {
		position := make([]float64, setting("width"))
		return c.Send(position, setting("root"), setting("tag"))
	}
	for r := 1; r < c.Size(); r++ {
		var position [3]float64
		if _, err := c.Recv(&position, r, 7); err != nil {
			return err
		}
		fmt.Println(position)
	}
	return nil
}
