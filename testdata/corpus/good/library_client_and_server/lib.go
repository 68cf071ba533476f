// A client asks and waits, and a server answers.
package lib

import "github.com/mpivet/mpivet/runtime/mpi"

// Ask is for ranks other than 0, while rank 0 calls Serve.
func Ask(c *mpi.Comm, q int) (a int, err error) {
	if err := c.Send(q, 0, 1); err != nil {
		return 0, err
	}
	_, err = c.Recv(&a, 0, 2)
	return a, err
}

// Serve answers one question.
func Serve(c *mpi.Comm) error {
	var q int
	st, err := c.Recv(&q, mpi.AnySource, 1)
	if err != nil {
		return err
	}
	return c.Send(q*q, st.Source, 2)
}
