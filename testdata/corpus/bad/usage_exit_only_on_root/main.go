//corpus:run -n 3

// Only the root leaves on an odd size.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	env, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	c := env.World()
	if c.Size()%2 != 0 && c.Rank() == 0 { // BUG: deadlock
		if c.Rank() == 0 {
			fmt.Println("needs an even number of ranks")
		}
		env.Finalize()
		os.Exit(0)
	}
	partner := (c.Rank() + c.Size()/2) % c.Size()
	var got int
	if c.Rank() < c.Size()/2 {
		c.Send(c.Rank(), partner, 1) // BUG: deadlock
		c.Recv(&got, partner, 1)     // BUG: deadlock
	} else {
		c.Recv(&got, partner, 1)     // BUG: deadlock
		c.Send(c.Rank(), partner, 1) // BUG: deadlock
	}
	fmt.Println(c.Rank(), got)
	env.Finalize()
}
