// Package lib has functions whose ranks may each be given other arguments.
package lib

import "github.com/mpivet/mpivet/runtime/mpi"

type Table struct {
	w    *mpi.Window[int]
	size int
}

func New(c *mpi.Comm, n int) (*Table, error) {
	w, err := mpi.NewWindow[int](c, n)
	if err != nil {
		return nil, err
	}
	return &Table{w, c.Size()}, w.LockAll()
}
func (t *Table) Set(key, v int) error {
	if err := t.w.Put([]int{v}, key%t.size, key/t.size); err != nil {
		return err
	}
	return t.w.Flush(key % t.size)
}
func (t *Table) Start(dst []int) error { return t.w.Get(dst, 0, 0) }
func (t *Table) Close() error {
	if err := t.w.UnlockAll(); err != nil {
		return err
	}
	return t.w.Free()
}
func Acquire(w *mpi.Window[int]) error { return w.Lock(0) }
func Release(w *mpi.Window[int]) error { return w.Unlock(0) }
func Publish(w *mpi.Window[int], v []int, mine bool) error {
	w.Fence()
	if mine {
		w.Put(v, 0, 0)
	}
	return w.Fence()
}
func Write(w *mpi.Window[int], v []int, target, at int) error {
	w.Fence()
	w.Put(v, target, at)
	return w.Fence()
}
func Offer(w *mpi.Window[int], v []int) error {
	w.Fence()
	w.Put(v, 0, 0) // all but one rank pass nothing
	return w.Fence()
}
func Offer2(w *mpi.Window[int], vs []int) error {
	w.Fence()
	for i := range vs {
		w.Put(vs[i:i+1], 0, i)
	}
	return w.Fence()
}
func Offer3(w *mpi.Window[int], v int, mine bool) error {
	w.Fence()
	if !mine {
		return w.Fence()
	}
	w.Put([]int{v}, 0, 0)
	return w.Fence()
}
