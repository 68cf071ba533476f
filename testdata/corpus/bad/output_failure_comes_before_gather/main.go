// The root tests the folder before the gather, and its error is only logged.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func write(c *mpi.Comm, path string, part []float64) error {
	if c.Rank() == 0 { // BUG: collective
		if _, err := os.Stat(filepath.Dir(path)); err != nil { // BUG: collective
			return err
		}
	}
	var all []float64                                     // BUG: collective
	if err := c.Gatherv(part, &all, nil, 0); err != nil { // BUG: collective
		log.Fatal(err)
	}
	if c.Rank() != 0 {
		return nil
	}
	return os.WriteFile(path, fmt.Append(nil, all), 0o666)
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		for step := range 3 {
			if err := write(c, filepath.Join("absent", strconv.Itoa(step)), []float64{1}); err != nil { // BUG: collective
				log.Print("no output: ", err)
			}
			if err := c.Barrier(); err != nil { // BUG: collective
				return err
			}
		}
		return nil
	})
}
