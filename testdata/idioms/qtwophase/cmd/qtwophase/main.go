// Command qtwophase writes a block-cyclic array by two-phase I/O, through a few aggregators.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"qtwophase/internal/collio"
)

func main() {
	var l collio.Layout
	flag.IntVar(&l.Total, "bytes", 1000, "length of the file")
	flag.IntVar(&l.Block, "block", 12, "bytes dealt to a rank at a time")
	flag.IntVar(&l.Stripe, "stripe", 96, "bytes in a stripe; rounded up to whole blocks")
	flag.IntVar(&l.Writers, "writers", 2, "most aggregators")
	path := flag.String("o", "array.bin", "output")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		w, err := collio.NewWriter(world, l)
		if err != nil {
			return err
		}
		var mine []byte
		for i := range l.Total {
			if i/l.Block%world.Size() == world.Rank() {
				mine = append(mine, byte(i))
			}
		}
		if err := w.Write(*path, mine); err != nil {
			return err
		}
		if world.Rank() != 0 {
			return nil
		}
		got, err := os.ReadFile(*path)
		if err != nil {
			return err
		}
		for i, b := range got {
			if b != byte(i) {
				return fmt.Errorf("byte %d is wrong", i)
			}
		}
		fmt.Println("wrote", len(got))
		return nil
	})
}
