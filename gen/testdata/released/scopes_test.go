package released

import (
	"errors"
	"reflect"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestOld(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		check := func(got any, err error) func(want any) {
			return func(want any) {
				if err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("got %v, %v; want %v", got, err, want)
				}
			}
		}
		s, err := NewOld(world)
		if err != nil {
			return err
		}
		defer s.Free()
		me, peer := s.Rank(), 1-s.Rank()

		face, _, err := s.SendrecvFace([]float64{float64(me)}, peer, 7, peer, mpi.AnyTag)
		check(face, err)([]float64{float64(peer)})
		node := Node{Name: "a", Live: true, Born: time.Unix(5, 6).UTC(), Data: []float64{1},
			Kids: []Node{{}}, Index: map[Key]*Node{{A: 1}: {Name: "b"}, {A: 2}: nil}, Next: &Node{}}
		got, _, err := s.SendrecvNode(node, peer, peer)
		check(got, err)(node)
		if _, _, err := s.SendrecvNode(Node{Index: map[Key]*Node{{1, 1}: nil, {1, 2}: nil}}, peer, peer); !errors.Is(err, mpi.ErrType) {
			t.Errorf("keys that collide gave %v", err)
		}

		check(s.BcastSize(10+me, 1))(11)
		check(s.AllreduceText("ab"[me : me+1]))("ab")
		check(s.ScanLast(me))(me)
		if got, err := s.ScatterJob([][]int{{9}}, 0); err == nil {
			t.Errorf("with too few parts, rank %d got %v", me, got)
		}
		check(s.ScatterJob([][]int{{0}, {1}}, 0))([]int{me})
		check(s.AlltoallCount([]int{me, me}))([]int{0, 1})
		return s.BarrierStep()
	})
}
