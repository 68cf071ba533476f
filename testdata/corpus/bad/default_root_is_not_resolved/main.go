// The default root of -1 is used as it is.
package main

import (
	"flag"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var (
	blocking = flag.Bool("blocking", false, "use blocking sends")
	ring     = flag.Bool("ring", true, "close the line into a ring")
	mode     = flag.String("mode", "sum", "sum, max or none")
	root     = flag.Int("root", -1, "the root; -1 means the last rank")
)

func main() {
	flag.Parse()
	if *blocking && *ring {
		log.Fatal("-blocking needs -ring=false")
	}
	mpi.Main(func(c *mpi.Comm) error {
		right, left := c.Rank()+1, c.Rank()-1
		if right == c.Size() {
			right = mpi.ProcNull
		}
		if left < 0 {
			left = mpi.ProcNull
		}
		if *ring {
			right, left = (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
		}
		var got int
		var req *mpi.Request
		if *blocking {
			if err := c.Send(1, right, 0); err != nil {
				return err
			}
		} else {
			req = c.Isend(1, right, 0)
		}
		if _, err := c.Recv(&got, left, 0); err != nil {
			return err
		}
		if _, err := req.Wait(); err != nil {
			return err
		}
		var op mpi.Op
		switch *mode {
		case "sum":
			op = mpi.Sum
		case "max":
			op = mpi.Max
		}

		if *mode == "sum" || *mode == "max" {
			return c.Reduce(got, &got, op, *root%c.Size()) // BUG: argument
		}
		return nil
	})
}
