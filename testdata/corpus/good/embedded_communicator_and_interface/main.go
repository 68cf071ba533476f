// A narrow interface over the communicator, with an embedding wrapper that counts calls.
package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type collectives interface {
	Rank() int
	Size() int
	Allreduce(send, recv any, op mpi.Op) error
	Bcast(buf any, root int) error
}

type counting struct {
	collectives
	calls int
}

func (c *counting) Allreduce(send, recv any, op mpi.Op) error {
	c.calls++
	return c.collectives.Allreduce(send, recv, op)
}

type serial struct{}

func (serial) Rank() int            { return 0 }
func (serial) Size() int            { return 1 }
func (serial) Bcast(any, int) error { return nil }
func (serial) Allreduce(send, recv any, _ mpi.Op) error {
	*recv.(*float64) = send.(float64)
	return nil
}

func mean(c collectives, x float64) (m float64, err error) {
	if err := c.Allreduce(x, &m, mpi.Sum); err != nil {
		return 0, err
	}
	m /= float64(c.Size())
	return m, c.Bcast(&m, c.Size()-1)
}

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		c := &counting{collectives: world}
		m, err := mean(c, float64(c.Rank()))
		if err == nil && c.Rank() == 0 {
			check, _ := mean(serial{}, m)
			fmt.Println(check, c.calls)
		}
		return err
	})
}
