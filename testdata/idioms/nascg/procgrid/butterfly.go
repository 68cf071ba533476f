package procgrid

import "github.com/mpivet/mpivet/runtime/mpi"

const (
	tagFold = 10 + iota
	tagUnfold
	tagStage
)

// ButterflySum adds w over comm by recursive doubling. Ranks beyond the
// largest power of two hand their share to a partner first.
func ButterflySum(comm *mpi.Comm, w, scratch []float64) error {
	me, np := comm.Rank(), comm.Size()
	pow := 1
	for 2*pow <= np {
		pow *= 2
	}
	if me >= pow {
		if err := comm.Send(w, me-pow, tagFold); err != nil {
			return err
		}
		_, err := comm.Recv(w, me-pow, tagUnfold)
		return err
	}
	scratch = scratch[:len(w)]
	if me+pow < np {
		if _, err := comm.Recv(scratch, me+pow, tagFold); err != nil {
			return err
		}
		accumulate(w, scratch)
	}
	for bit := 1; bit < pow; bit <<= 1 {
		partner := me ^ bit
		req := comm.Irecv(scratch, partner, tagStage)
		sendErr := comm.Send(w, partner, tagStage)
		if _, err := req.Wait(); err != nil {
			return err
		}
		if sendErr != nil {
			return sendErr
		}
		accumulate(w, scratch)
	}
	if me+pow < np {
		return comm.Send(w, me+pow, tagUnfold)
	}
	return nil
}

func accumulate(dst, src []float64) {
	for i, v := range src {
		dst[i] += v
	}
}
