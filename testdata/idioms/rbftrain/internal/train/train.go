// Package train is the training loop.
package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"rbftrain/internal/ckpt"
	"rbftrain/internal/coll"
	"rbftrain/internal/data"
	"rbftrain/internal/kmeans"
	"rbftrain/internal/nn"
	"rbftrain/internal/reduce"
)

type Options struct {
	CSV, Dir, Reducer        string
	Samples, Centres, Hidden int
	Epochs, Batch, Patience  int
	SaveEvery                int
	Rate                     float64
	Seed                     uint64
}

type trainer struct {
	Options
	ckpt.Progress
	comm       *mpi.Comm
	chief      bool
	rng        *rand.Rand
	shard, val *data.Shard
	net        *nn.Net
	path       string
}

func (t *trainer) logf(format string, args ...any) {
	if t.chief {
		fmt.Printf(format+"\n", args...)
	}
}

// Run trains until the epochs are over, progress stalls, or preempt ends on any rank.
func Run(preempt context.Context, comm *mpi.Comm, o Options) error {
	if min(o.Centres, o.Hidden, o.Batch, o.SaveEvery) < 1 {
		return errors.New("-k, -hidden, -batch and -save-every must be positive")
	}
	t := &trainer{Options: o, comm: comm, chief: comm.Rank() == 0, rng: rand.New(rand.NewPCG(o.Seed, uint64(comm.Rank()+1)))}
	if t.Dir == "" {
		err := coll.OnRoot(comm, func() (err error) {
			t.Dir, err = os.MkdirTemp("", "rbftrain")
			return err
		})
		if err != nil {
			return err
		}
		if t.chief {
			defer os.RemoveAll(t.Dir)
		}
		if err := comm.Bcast(&t.Dir, 0); err != nil {
			return err
		}
	}
	t.path = filepath.Join(t.Dir, "model.ckpt")
	if err := t.prepare(); err != nil {
		return err
	}
	if err := t.fit(preempt); err != nil {
		return err
	}
	if err := t.audit(); err != nil {
		return err
	}
	return t.showWorst()
}

func (t *trainer) newNet() *nn.Net {
	return nn.New(t.shard.Dim, t.Centres, t.Hidden, t.shard.Classes)
}

func (t *trainer) prepare() (err error) {
	t.shard, err = data.Deal(t.comm, func() (*data.Shard, error) {
		if t.CSV != "" {
			return data.ReadCSV(t.CSV)
		}
		return data.Synthetic(t.Samples, t.Seed), nil
	})
	if err != nil {
		return fmt.Errorf("loading: %w", err)
	}
	if err := t.shard.Standardize(t.comm); err != nil {
		return err
	}
	t.val = t.shard.HoldOut()
	t.net = t.newNet()

	var resumed bool
	if t.Progress, resumed, err = ckpt.Load(t.comm, t.path, t.net.Tensors()); err != nil {
		return err
	}
	if resumed {
		t.logf("resuming after epoch %d", t.Epoch)
		return nil
	}
	t.Best = math.Inf(1)
	var passes int
	if t.net.Centres, passes, err = kmeans.Fit(t.comm, t.shard, t.Centres, t.rng); err != nil {
		return fmt.Errorf("k-means: %w", err)
	}
	t.logf("%d centres after %d passes", t.Centres, passes)
	t.net.Randomize(t.rng)
	for _, l := range t.net.Layers {
		if err := t.comm.Bcast(l.W, 0); err != nil {
			return err
		}
	}
	return nil
}

func (t *trainer) fit(preempt context.Context) error {
	sum, err := reduce.New(t.Reducer, t.comm)
	if err != nil {
		return err
	}
	defer sum.Close()
	saver, err := ckpt.NewSaver(t.comm, t.path)
	if err != nil {
		return err
	}
	for t.Epoch < int64(t.Epochs) && t.Stalled < int64(t.Patience) {
		if err := t.epoch(sum); err != nil {
			return fmt.Errorf("epoch %d: %w", t.Epoch+1, err)
		}
		t.Epoch++
		score, err := t.evaluate()
		if err != nil {
			return err
		}
		loss := score.Loss / score.Seen
		t.logf("epoch %2d  loss %.4f  accuracy %.3f", t.Epoch, loss, score.Right/score.Seen)
		if loss < t.Best {
			t.Best, t.Stalled = loss, 0
		} else {
			t.Stalled++
		}
		stop, err := coll.Any(t.comm, preempt.Err() != nil)
		if err != nil {
			return err
		}
		if stop {
			t.logf("preempted")
			break
		}
		if t.Epoch%int64(t.SaveEvery) == 0 {
			saver.Save(t.Progress, t.net.Tensors())
		}
	}
	saver.Save(t.Progress, t.net.Tensors())
	return saver.Close()
}

func (t *trainer) epoch(sum reduce.Reducer) error {
	if err := t.shard.Shuffle(t.comm, t.rng); err != nil {
		return err
	}
	lengths, err := coll.Each(t.comm, t.shard.Len())
	if err != nil {
		return err
	}
	order := t.rng.Perm(t.shard.Len())
	longest := slices.Max(lengths)
	for at := 0; at < longest; at += t.Batch {
		var xs [][]float32
		var ys []int32
		for _, i := range order[min(at, len(order)):min(at+t.Batch, len(order))] {
			xs, ys = append(xs, t.shard.Row(i)), append(ys, t.shard.Y[i])
		}
		if err := t.net.Backward(xs, ys, sum.Add); err != nil {
			return err
		}
		if err := sum.Flush(); err != nil {
			return err
		}
		t.net.Update(float32(t.Rate) / float32(t.Batch*len(lengths)))
	}
	return nil
}
