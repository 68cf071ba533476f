package fix

import (
	"unsafe"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type cell struct{ Mass float64 }

func Fixable(c *mpi.Comm, p *cell, cells []cell, größe int) {
	var position [3]float64
	c.Recv(position, 0, 0)         // want `can't receive into \[3\]float64, which is passed as a copy`
	c.Recv(cells[1], 0, 0)         // want `passed as a copy`
	c.Bcast(größe, 0)              // want `passed as a copy`
	c.Recv(*p, 0, 0)               // want `passed as a copy`
	c.Recv(&p, 0, 0)               // want `is a pointer to a pointer`
	c.Send((&p), 0, 0)             // want `is a pointer to a pointer`
	c.Allreduce(1, größe, mpi.Sum) // want `passed as a copy`
}

func NotFixable(c *mpi.Comm, m map[int]cell, v any, rows *[][]int) {
	c.Recv(1.5, 0, 0)                // want `passed as a copy`
	c.Recv(m[0], 0, 0)               // want `passed as a copy`
	c.Recv(&v, 0, 0)                 // want `points to an interface`
	c.Recv(&rows, 0, 0)              // want `is a pointer to a pointer`
	c.Recv(unsafe.Pointer(&v), 0, 0) // want `neither an element type nor a length`
}
