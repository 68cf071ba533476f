package mpi_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Blocking calls have a shortcut that requests never take. Given the same
// messages and buffers, the two ways must have the same outcome.
func TestShortcutAgreesWithRequests(t *testing.T) {
	buffers := []func(n int) any{
		func(n int) any { return make([]int32, n) },
		func(n int) any { return make([]float32, n) },
		func(n int) any { return make([][2]int32, n) },
		func(n int) any { return new(make([]int32, n)) },
		func(n int) any { return new(int32(n)) },
		func(n int) any { return int32(n) },
		func(n int) any { return (*int32)(nil) },
	}
	outcome := func(status mpi.Status, err error, buf any) string {
		if p, ok := buf.(*int32); ok && p != nil {
			buf = *p
		}
		return fmt.Sprint(status, errors.Is(err, mpi.ErrType), errors.Is(err, mpi.ErrTruncated), errors.Is(err, mpi.ErrBuffer), err == nil, buf)
	}
	onTwoRanks(t, func(c *mpi.Comm, peer int) error {
		random := rand.New(rand.NewPCG(1, 2))
		for range 3000 {
			out := make([]int32, random.IntN(5))
			for i := range out {
				out[i] = random.Int32()
			}
			makeBuffer, room, tag := buffers[random.IntN(len(buffers))], random.IntN(5), []int{7, mpi.AnyTag}[random.IntN(2)]
			kept, inFlight := random.IntN(2) == 0, random.IntN(8) == 0
			var outcomes [2]string
			for way := range outcomes {
				in := makeBuffer(room)
				var holder *mpi.Request
				if inFlight {
					holder = c.Irecv(in, c.Rank(), 1)
				}
				var status mpi.Status
				var err error
				if way == 0 {
					err = c.Send(out, peer, 7)
				} else {
					_, err = c.Isend(out, peer, 7).Wait()
				}
				if kept && err == nil {
					_, err = c.Probe(peer, 7)
				}
				if err != nil {
					return err
				}
				if way == 0 {
					status, err = c.Recv(in, peer, tag)
				} else {
					status, err = c.Irecv(in, peer, tag).Wait()
				}
				holder.Cancel()
				holder.Wait()
				if outcomes[way] = outcome(status, err, in); errors.Is(err, mpi.ErrBuffer) {
					c.Recv(new([]int32), peer, 7)
				}
			}
			if outcomes[0] != outcomes[1] {
				return fmt.Errorf("%v into %T of %d: blocking calls gave %s, requests %s", out, makeBuffer(0), room, outcomes[0], outcomes[1])
			}
		}
		return nil
	})
}
