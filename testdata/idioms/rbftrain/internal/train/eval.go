package train

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"rbftrain/internal/ckpt"
	"rbftrain/internal/coll"
)

type score struct{ Loss, Right, Seen float64 }

var addScores = mpi.NewOp("scores", func(a, b score) score {
	return score{a.Loss + b.Loss, a.Right + b.Right, a.Seen + b.Seen}
})

type verdict struct {
	Loss         float64
	Label, Guess int32
}

func (t *trainer) judge(i int) verdict {
	p := t.net.Forward(t.val.Row(i))[len(t.net.Layers)]
	y := t.val.Y[i]
	return verdict{-math.Log(float64(p[y]) + 1e-12), y, int32(slices.Index(p, slices.Max(p)))}
}

// evaluate scores the held-out samples of all ranks.
func (t *trainer) evaluate() (score, error) {
	var s score
	for i := range t.val.Len() {
		v := t.judge(i)
		s.Loss += v.Loss
		s.Seen++
		if v.Guess == v.Label {
			s.Right++
		}
	}
	return mpi.AllreduceValue(t.comm, s, addScores)
}

// audit checks that the last checkpoint equals every rank's replica.
func (t *trainer) audit() error {
	saved := t.newNet()
	p, found, err := ckpt.Load(t.comm, t.path, saved.Tensors())
	if err != nil {
		return err
	}
	same := found && p == t.Progress && slices.EqualFunc(saved.Tensors(), t.net.Tensors(), slices.Equal)
	differs, err := coll.Any(t.comm, !same)
	if err != nil {
		return err
	}
	if differs {
		return errors.New("the replicas and the checkpoint differ")
	}
	t.logf("checkpoint of epoch %d verified", p.Epoch)
	return nil
}

const tagWrong = 50

// showWorst prints the samples that the network gets most badly wrong.
func (t *trainer) showWorst() error {
	var wrong []verdict
	for i := range t.val.Len() {
		if v := t.judge(i); v.Guess != v.Label {
			wrong = append(wrong, v)
		}
	}
	if !t.chief {
		return t.comm.Send(wrong, 0, tagWrong)
	}
	for range t.comm.Size() - 1 {
		st, err := t.comm.Probe(mpi.AnySource, tagWrong)
		if err != nil {
			return err
		}
		theirs := make([]verdict, st.Count)
		if _, err := t.comm.Recv(theirs, st.Source, tagWrong); err != nil {
			return err
		}
		wrong = append(wrong, theirs...)
	}
	slices.SortFunc(wrong, func(a, b verdict) int { return cmp.Compare(b.Loss, a.Loss) })
	t.logf("%d held-out samples are misjudged", len(wrong))
	for _, v := range wrong[:min(3, len(wrong))] {
		t.logf("  class %d taken for %d, loss %.2f", v.Label, v.Guess, v.Loss)
	}
	return nil
}
