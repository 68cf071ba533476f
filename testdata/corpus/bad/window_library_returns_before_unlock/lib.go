// Package lib reads an element under a lock that a deferred call releases.
package lib

import "github.com/mpivet/mpivet/runtime/mpi"

func Read(w *mpi.Window[int], target int) int {
	v := []int{0}
	w.RLock(target)
	defer w.Unlock(target)
	w.Get(v, target, 0)
	return v[0] // BUG: window
}
