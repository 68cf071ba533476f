// Package tree has pieces of a protocol, each correct under its documented conditions.
package tree

import "github.com/mpivet/mpivet/runtime/mpi"

// A Node is a rank's place in a binary tree.
type Node struct {
	comm     *mpi.Comm
	parent   int
	children []int
}

func New(c *mpi.Comm) *Node {
	n := &Node{comm: c, parent: -1}
	if c.Rank() > 0 {
		n.parent = (c.Rank() - 1) / 2
	}
	for child := 2*c.Rank() + 1; child <= 2*c.Rank()+2 && child < c.Size(); child++ {
		n.children = append(n.children, child)
	}
	return n
}

// SendUp is for ranks other than 0, while the parent calls Collect.
func (n *Node) SendUp(v float64) error { return n.comm.Send(v, n.parent, 1) }

// Collect adds up what the children send.
func (n *Node) Collect() (sum float64, err error) {
	for _, child := range n.children {
		var v float64
		if _, err := n.comm.Recv(&v, child, 1); err != nil {
			return 0, err
		}
		sum += v
	}
	return sum, nil
}

// Sum is collective, and has its result on rank 0.
func Sum(c *mpi.Comm, v float64) (float64, error) {
	n := New(c)
	below, err := n.Collect()
	if err != nil || n.parent < 0 {
		return v + below, err
	}
	return 0, n.SendUp(v + below)
}

// ToRight sends to the next rank, which calls FromLeft. The last rank must not call it.
func ToRight(c *mpi.Comm, v []float64) error { return c.Send(v, c.Rank()+1, 2) }

// FromLeft is not for rank 0.
func FromLeft(c *mpi.Comm, v []float64) error {
	_, err := c.Recv(v, c.Rank()-1, 2)
	return err
}

// PostRing starts a send that the next rank completes with TakeRing.
func PostRing(c *mpi.Comm, v []float64) *mpi.Request { return c.Isend(v, (c.Rank()+1)%c.Size(), 3) }

// TakeRing receives what PostRing sent.
func TakeRing(c *mpi.Comm, v []float64) error {
	_, err := c.Recv(v, (c.Rank()+c.Size()-1)%c.Size(), 3)
	return err
}

// Submit sends a worker's result to rank 0, which is listening. On rank 0 it does nothing.
func Submit(c *mpi.Comm, v float64) error {
	if c.Rank() == 0 {
		return nil
	}
	return c.Send(v, 0, 4)
}

// Drain takes all results on rank 0. Elsewhere it does nothing.
func Drain(c *mpi.Comm) (all []float64, err error) {
	if c.Rank() != 0 {
		return nil, nil
	}
	all = make([]float64, c.Size()-1)
	for i := range all {
		if _, err := c.Recv(&all[i], mpi.AnySource, 4); err != nil {
			return nil, err
		}
	}
	return all, nil
}
