// Messages of two types come from any source in any order, and are told apart by their sender.
package main

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		if c.Rank() > 0 {
			var payload any = []float32{1, 2}
			if c.Rank()%2 == 0 {
				payload = "even"
			}
			if err := c.Send(payload, 0, 0); err != nil {
				return err
			}
			_, err := c.Recv(new(int), 0, 1)
			return err
		}
		var order []int
		for len(order) < c.Size()-1 {
			m, status, err := c.Mprobe(mpi.AnySource, 0)
			if err != nil {
				return err
			}
			if status.Source%2 == 0 {
				_, err = m.Recv(new(string))
			} else {
				_, err = m.Recv(make([]float32, status.Count))
			}
			if err != nil {
				return err
			}
			order = append(order, status.Source)
		}
		for place, r := range slices.Backward(order) {
			if err := c.Send(place, r, 1); err != nil {
				return err
			}
		}
		return nil
	})
}
