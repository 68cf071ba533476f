// Of the collectives only Bcast takes a type that is marshaled.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

type matrix struct{ data []byte }

func (m *matrix) MarshalBinary() ([]byte, error) { return m.data, nil }

func (m *matrix) UnmarshalBinary(data []byte) error {
	m.data = append(m.data[:0], data...)
	return nil
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	part, sum := &matrix{[]byte{1}}, new(matrix)
	if err := world.Bcast(part, 0); err != nil {
		return err
	}
	return world.Allreduce(part, sum, mpi.Sum) // BUG: buftype
}
