// A rune is not a byte.
package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type (
	celsius float64
	vector  [3]celsius
	row     []celsius
	id      uint32
	inner   struct {
		_  [2]byte
		ok bool
	}
	record struct {
		inner
		at vector
		z  complex64
	}
	pointer = *record
)

func (r record) String() string { return fmt.Sprint(r.ok) }

func relay[B any](c *mpi.Comm, send any, recv B) error {
	_, err := c.Sendrecv(send, (c.Rank()+1)%c.Size(), 0, recv, (c.Rank()+c.Size()-1)%c.Size(), 0) // BUG: buftype
	return err
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		var (
			r     row
			text  string
			ids   = make([]id, 4)
			rec   record
			shown fmt.Stringer = &rec
			grid  [2][3]float64
		)
		return errors.Join(
			relay(c, vector{1, 2, 3}, &r),
			relay(c, strings.ToUpper("abc"), &text),
			relay(c, []byte("abc"), &text),
			relay(c, "abc", make([]byte, 3)),
			relay(c, [2]uint32{1, 2}, (*[2]id)(ids)),
			relay(c, 'x', new(byte)), // BUG: buftype
			relay(c, pointer(&record{}), shown),
			relay(c, []vector{{}, {}}, &grid),
			relay(c, struct{}{}, new(struct{})),
			relay(c, time.Second, new(int64)),
		)
	})
}
