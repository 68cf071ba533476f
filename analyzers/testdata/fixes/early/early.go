package early

import (
	"fmt"
	"log"
	"sync"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func Moved(c *mpi.Comm, peer int) error {
	row := mpi.Alloc[float64](8)
	req := c.Isend(row, peer, 0)

	// The row has been sent.
	mpi.Free(row) // want `^inflight`
	fmt.Println("sent")
	// Now it is gone.
	if _, err := req.Wait(); err != nil {
		return fmt.Errorf("sending the row: %w", err)
	}
	return nil
}

type Point struct{ X, Y int }

func Returned(c *mpi.Comm, peer int) (p Point, name string, count int, err error) {
	req := c.Irecv(&p.X, peer, 0)
	if c.Rank() > 0 {
		p.Y = p.X // want `^inflight`
	}
	status, err := req.Wait()
	return p, "point", status.Count, err
}

func sum(row []float64) (total float64) {
	for _, x := range row { // want `^inflight`
		total += x
	}
	return total
}

func Listed(c *mpi.Comm, left, right int) (float64, error) {
	a, b := make([]float64, 4), make([]float64, 4)
	var reqs []*mpi.Request
	reqs = append(reqs, c.Irecv(a, left, 0), c.Irecv(b, right, 0))
	total := sum(a) + b[0]
	return total, mpi.WaitAll(reqs...)
}

func Ranged(c *mpi.Comm, row []float64, left, right int) {
	reqs := []*mpi.Request{c.Isend(row, left, 0), c.Isend(row, right, 0)}
	clear(row) // want `^inflight`
	for _, req := range reqs {
		req.Wait()
	}
}

func NextTrip(c *mpi.Comm, peer int) {
	var req *mpi.Request
	var x int
	for i := range 3 {
		x = i // want `^inflight`
		if req != nil {
			req.Wait()
		}
		req = c.Isend(&x, peer, 0)
	}
	req.Wait()
}

func Logged(c *mpi.Comm, pool *sync.Pool, peer int) {
	if err := c.Barrier(); err != nil {
		log.Fatalf("lining up: %v", err)
	}
	row := new([4]int)
	req := c.Irecv(row, peer, 0)
	pool.Put(row) // want `^inflight`
	status, _ := req.Wait()
	fmt.Println(status)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func Checked(c *mpi.Comm, x *int, peer int) {
	req := c.Isend(x, peer, 0)
	*x++ // want `^inflight`
	_, err := req.Wait()
	check(err)
}

func Tested(t *testing.T, c *mpi.Comm, x *int, peer int) {
	req := c.Irecv(x, peer, 0)
	got := *x // want `^inflight`
	if _, err := req.Wait(); err != nil {
		t.Fatal(got, err)
	}
}

// The peer may be waiting for the Recv, so the Wait stays.
func FreedLater(c *mpi.Comm, in []int, peer int) error {
	out := mpi.Alloc[int](4)
	req := c.Isend(out, peer, 0)
	mpi.Free(out) // want `^inflight`
	if _, err := c.Recv(in, peer, 0); err != nil {
		return err
	}
	_, err := req.Wait()
	return err
}

func FreedLast(c *mpi.Comm, in []int, peer int) error {
	out := mpi.Alloc[int](4)
	send := c.Isend(out, peer, 0)
	mpi.Free(out) // want `^inflight`
	recv := c.Irecv(in, peer, 0)
	return mpi.WaitAll(send, recv)
}

func Ignored(c *mpi.Comm, x *int, peer int) int {
	req := c.Irecv(x, peer, 0)
	got := *x // want `^inflight`
	status, _ := req.Wait()
	return got + status.Tag
}
