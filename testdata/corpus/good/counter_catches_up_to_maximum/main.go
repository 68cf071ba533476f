// No rank's count exceeds the reduced maximum, so after the catch-up loop done equals most on every rank.
package main

import (
	"flag"
	"fmt"
	"io"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var blocks = flag.Int("blocks", 100, "blocks per rank")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(w *mpi.Comm) error {
	block := make([]byte, 1024)
	done := 0
	for t0 := time.Now(); done < *blocks && time.Since(t0) < time.Millisecond; done++ {
		io.Discard.Write(block)
	}
	most, err := mpi.AllreduceValue(w, done, mpi.Max)
	if err != nil {
		return err
	}
	for ; done < most; done++ {
		io.Discard.Write(block)
	}
	if done < *blocks {
		// The deadline cut the run short: report how much was written.
		total, err := mpi.AllreduceValue(w, done*len(block), mpi.Sum)
		if err != nil {
			return err
		}
		if w.Rank() == 0 {
			fmt.Println("stonewalled after", total, "bytes")
		}
	}
	return nil
}
