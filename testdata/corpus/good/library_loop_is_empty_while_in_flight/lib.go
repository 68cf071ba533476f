// The loop has trips only if lo < hi, and the Ibcast starts only if hi <= lo. All ranks pass the same bounds.
package lib

import (
	"github.com/mpivet/mpivet/runtime/mpi"
)

// Share broadcasts buf, unless the caller asks for a part of it to be cleared instead.
func Share(c *mpi.Comm, buf []float64, lo, hi int) error {
	var req *mpi.Request
	if hi <= lo {
		req = c.Ibcast(buf, 0)
	}
	for i := range hi - lo {
		buf[i] = 0
	}
	_, err := req.Wait()
	return err
}
