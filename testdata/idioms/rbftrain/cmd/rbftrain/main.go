// Command rbftrain trains a radial-basis classifier on data spread over all
// ranks: k-means places the centres, and SGD fits the layers on top of them.
package main

import (
	"context"
	"flag"
	"os/signal"
	"syscall"

	"github.com/mpivet/mpivet/runtime/mpi"

	"rbftrain/internal/train"
)

func main() {
	var o train.Options
	flag.StringVar(&o.CSV, "csv", "", "samples, one a line with the label last (default: synthetic)")
	flag.IntVar(&o.Samples, "samples", 2003, "number of synthetic samples")
	flag.IntVar(&o.Centres, "k", 16, "number of centres")
	flag.IntVar(&o.Hidden, "hidden", 12, "width of the hidden layer")
	flag.IntVar(&o.Epochs, "epochs", 8, "passes over the data")
	flag.IntVar(&o.Batch, "batch", 32, "samples per rank and step")
	flag.IntVar(&o.Patience, "patience", 3, "epochs without progress before stopping")
	flag.Float64Var(&o.Rate, "lr", 0.2, "learning rate")
	flag.Uint64Var(&o.Seed, "seed", 1, "random seed")
	flag.StringVar(&o.Reducer, "reduce", "overlap", "how gradients are summed: overlap, ring or hosts")
	flag.StringVar(&o.Dir, "dir", "", "checkpoint folder, resumed from if it has one (default: scratch)")
	flag.IntVar(&o.SaveEvery, "save-every", 2, "epochs between checkpoints")
	flag.Parse()

	// The batch system sends SIGUSR1 shortly before the job's time is up.
	preempt, stop := signal.NotifyContext(context.Background(), syscall.SIGUSR1)
	defer stop()

	mpi.Main(func(world *mpi.Comm) error {
		return train.Run(preempt, world, o)
	})
}
