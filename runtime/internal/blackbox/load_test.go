package blackbox_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

// boundarySizes lies around every power of two, where pages, rings and protocols
// have their limits, and around those limits less a header of any likely size.
func boundarySizes() []int {
	var sizes []int
	for size := range 130 {
		sizes = append(sizes, size)
	}
	for limit := 256; limit <= 4<<20; limit *= 2 {
		for header := 0; header <= 96 && (header == 0 || limit <= 256<<10); header += 8 {
			sizes = append(sizes, limit-header-1, limit-header, limit-header+1)
		}
	}
	return sizes
}

// exchangeBoundaries sends each size round a ring, to an early and to a late receive.
func exchangeBoundaries(c *mpi.Comm) error {
	next, previous := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	sizes := boundarySizes()
	source, space := pattern(slices.Max(sizes)+300, 0), make([]byte, slices.Max(sizes)+2)
	for i, size := range sizes {
		for late := range 2 {
			data, guarded := source[(i+late)%251:][:size], space[:size+2]
			clear(guarded)
			send := c.Isend(data, next, late)
			if late == 1 {
				if _, err := c.Probe(previous, late); err != nil {
					return err
				}
			}
			status, err := c.Recv(guarded[1:], previous, late)
			if err = errors.Join(err, mpi.WaitAll(send)); err != nil {
				return err
			}
			if status.Count != size || !bytes.Equal(guarded[1:size+1], data) || guarded[0]|guarded[size+1] != 0 {
				return fmt.Errorf("a message of %d bytes came wrong, with status %+v", size, status)
			}
		}
	}
	return nil
}

func TestBoundarySizes(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) { ok(t, exchangeBoundaries(c)) })
	mpitest.Run(t, 1, exchangeBoundaries)
}

func TestManyGoroutines(t *testing.T) {
	const goroutines, rounds = 12, 25
	everywhere(t, 3, func(t *testing.T, c *mpi.Comm) {
		next, previous := (c.Rank()+1)%3, (c.Rank()+2)%3
		var wg sync.WaitGroup
		for g := range goroutines {
			own, err := c.Dup()
			ok(t, err)
			wg.Go(func() {
				random := rand.New(rand.NewPCG(2, uint64(g)))
				for round := range rounds {
					data := pattern(random.IntN(1<<random.IntN(18)), g+round)
					var got []byte
					if round%2 == 0 {
						is(t, errOf(c.Sendrecv(data, next, g, &got, previous, g)), nil, "Sendrecv")
					} else {
						is(t, mpi.WaitAll(c.Isend(data, next, g), c.Irecv(&got, mpi.AnySource, g), own.Ibarrier()), nil, "WaitAll")
					}
					sum, err := mpi.AllreduceValue(own, g, mpi.Sum)
					equal(t, []any{bytes.Equal(got, data), sum, err}, []any{true, 3 * g, nil}, "data, sum and error")
				}
			})
		}
		wg.Wait()
	})
}

func TestGoroutinesShareWildcardReceives(t *testing.T) {
	const goroutines, each = 8, 100
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		var wg sync.WaitGroup
		var seen [goroutines * each]atomic.Int32
		for g := range goroutines {
			wg.Go(func() {
				for i := range each {
					var id int
					is(t, errOf(transfer(c, g*each+i, &id)), nil, "transfer")
					seen[id].Add(1)
				}
			})
		}
		wg.Wait()
		for id := range seen {
			if n := seen[id].Load(); c.Rank() == 1 && n != 1 {
				t.Fatalf("message %d came %d times", id, n)
			}
		}
	})
}

func TestGoroutinesShareARequest(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		for range 20 {
			var got int
			var wg sync.WaitGroup
			r := c.Irecv(&got, 1-c.Rank(), 0)
			for range 4 {
				wg.Go(func() {
					_, err := r.Wait()
					equal(t, []any{got, err}, []any{9, nil}, "value and error")
				})
			}
			ok(t, c.Send(9, 1-c.Rank(), 0))
			wg.Wait()
		}
	})
}

// ringAndSum uses point-to-point messages, collectives and a new communicator.
func ringAndSum(c *mpi.Comm) error {
	n, previous := c.Size(), -1
	if _, err := c.Sendrecv(c.Rank(), (c.Rank()+1)%n, 0, &previous, mpi.AnySource, 0); err != nil {
		return err
	}
	half, err := c.Split(c.Rank()%2, 0)
	if err != nil {
		return err
	}
	sum, err := mpi.AllreduceValue(c, previous, mpi.Sum)
	if err == nil && sum != n*(n-1)/2 {
		err = fmt.Errorf("the ranks of %d add up to %d", n, sum)
	}
	return errors.Join(err, half.Barrier())
}

func TestManyRanksInOneProcess(t *testing.T) {
	mpitest.Run(t, 1024, ringAndSum)
	eachConfig(t, func(t *testing.T, config inprocess.Config) { config.Test(t, 24, ringAndSum) })
}
