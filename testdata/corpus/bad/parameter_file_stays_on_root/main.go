//corpus:run -n 2 bins.json

// Only rank 0 has the file's text, so the others keep the default number of bins.
package main

import (
	"encoding/json"
	"flag"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	flag.Parse()
	mpi.Main(func(c *mpi.Comm) (err error) {
		p := struct{ Bins int }{12}
		var text []byte
		if c.Rank() == 0 && flag.Arg(0) != "" {
			if text, err = os.ReadFile(flag.Arg(0)); err != nil {
				return err
			}
		}
		if len(text) > 0 {
			if err := json.Unmarshal(text, &p); err != nil {
				return err
			}
		}
		histogram := make([]float64, p.Bins+2)
		return c.Allreduce(histogram, histogram, mpi.Sum) // BUG: argument
	})
}
