package level

import (
	"errors"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func (l *Level) plane(u []float64, axis, at int) *mpi.View[float64] {
	shape := []int{l.M[0] + 2, l.M[1] + 2, l.M[2] + 2}
	start, size := make([]int, 3), slices.Clone(shape)
	start[axis], size[axis] = at, 1
	return mpi.Block(u, shape, start, size)
}

// Comm3 fills the ghosts, corners included, axis by axis: ready, give3, take3.
func (l *Level) Comm3(u []float64) error {
	if l.Dead {
		return nil
	}
	for axis := range 3 {
		var ready [2]*mpi.Request
		for side := range 2 {
			ready[side] = l.comm.Irecv(l.plane(u, axis, side*(l.M[axis]+1)), l.nbr[axis][side], 100+2*axis+side)
		}
		down := l.comm.Send(l.plane(u, axis, 1), l.nbr[axis][0], 101+2*axis)
		up := l.comm.Send(l.plane(u, axis, l.M[axis]), l.nbr[axis][1], 100+2*axis)
		if err := errors.Join(down, up, mpi.WaitAll(ready[:]...)); err != nil {
			return err
		}
	}
	return nil
}

// Comm3Ex is Comm3 before an interpolation. It also serves the processes that are dead here but
// alive on the finer level, which need the coarse points round the place where they would be.
func (l *Level) Comm3Ex(u []float64, fine *Level) error {
	if err := l.Comm3(u); err != nil {
		return err
	}
	// A process that dies here owns one odd fine plane. The process below it owns the even plane
	// before that, so it has both coarse planes: its last one, and its upper ghost.
	for axis := range 3 {
		if fine.Dead {
			break
		}
		served := true // I have data once the axes up to this one are done
		for a := axis + 1; a < 3; a++ {
			served = served && l.M[a] > 0
		}
		if !served {
			continue
		}
		tag := 200 + axis
		if l.M[axis] == 0 {
			if _, err := l.comm.Recv(l.plane(u, axis, 0), fine.nbr[axis][0], tag); err != nil {
				return err
			}
			if _, err := l.comm.Recv(l.plane(u, axis, 1), fine.nbr[axis][0], tag); err != nil {
				return err
			}
		} else if fine.nbr[axis][1] != l.nbr[axis][1] {
			for at := l.M[axis]; at <= l.M[axis]+1; at++ {
				if err := l.comm.Send(l.plane(u, axis, at), fine.nbr[axis][1], tag); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
