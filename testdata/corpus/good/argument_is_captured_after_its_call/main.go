// A ring shift. A closure captures left only after the Sendrecv that reads it.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main()            { mpi.Main(run) }
func tag(step int) int { return 10 + step }
func run(c *mpi.Comm) error {
	right, left := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	if err := c.Barrier(); err != nil {
		return err
	}
	in, out := make([]int, 4), make([]int, 4)
	_, err := c.Sendrecv(out, right, 10, in, left, tag(0))
	describe := func() string { return fmt.Sprint("from ", left) }
	fmt.Println(describe())
	return err
}
