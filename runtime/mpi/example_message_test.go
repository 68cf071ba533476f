package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Rank 0 sends each other rank a slice whose length that rank does not know.
func ExampleComm_Send() {
	mpi.Main(func(world *mpi.Comm) error {
		const tag = 0
		primes := []int{2, 3, 5, 7}
		if world.Rank() == 0 {
			for dest := 1; dest < world.Size(); dest++ {
				if err := world.Send(primes, dest, tag); err != nil {
					return err
				}
			}
		} else if _, err := world.Recv(&primes, 0, tag); err != nil { // a pointer to a slice is resized
			return err
		}
		if world.Rank() == world.Size()-1 {
			fmt.Println(primes)
		}
		return nil
	})
	// Output: [2 3 5 7]
}

// Each rank passes a struct to the next one on a ring, until its own comes back.
// A Send followed by a Recv could deadlock here.
func ExampleComm_Sendrecv() {
	type particle struct {
		Position [3]float64
		Owner    int
	}
	mpi.Main(func(world *mpi.Comm) error {
		rank, size := world.Rank(), world.Size()
		p := particle{[3]float64{1, 2, 3}, rank}
		for range size {
			var arrived particle
			if _, err := world.Sendrecv(p, (rank+1)%size, 0, &arrived, (rank+size-1)%size, 0); err != nil {
				return err
			}
			p = arrived
		}
		if rank == 0 {
			fmt.Printf("%+v\n", p)
		}
		return nil
	})
	// Output: {Position:[1 2 3] Owner:0}
}

// A type that is not flat travels through its MarshalBinary and UnmarshalBinary methods.
func ExampleComm_Recv_marshaler() {
	mpi.Main(func(world *mpi.Comm) error {
		rank, size := world.Rank(), world.Size()
		send := world.Isend(&url.URL{Scheme: "file", Path: "/data/mesh"}, (rank+1)%size, 0)
		var input url.URL
		_, err := world.Recv(&input, mpi.AnySource, 0)
		if rank == 0 {
			fmt.Println(input.Path)
		}
		return errors.Join(err, mpi.WaitAll(send))
	})
	// Output: /data/mesh
}

// The ranks fill the ghost cells at the two ends of their parts of a periodic line.
func ExampleWaitAll() {
	const leftward, rightward = 0, 1
	mpi.Main(func(world *mpi.Comm) error {
		rank, size := world.Rank(), world.Size()
		left, right := (rank+size-1)%size, (rank+1)%size
		cells := []float64{0, 1, 2, 3, 0}
		requests := []*mpi.Request{
			world.Irecv(&cells[0], left, rightward),
			world.Irecv(&cells[4], right, leftward),
			world.Isend(&cells[1], left, leftward),
			world.Isend(&cells[3], right, rightward),
		}
		cells[2] *= 10 // the rest of the array is free meanwhile
		if err := mpi.WaitAll(requests...); err != nil {
			return err
		}
		if rank == 0 {
			fmt.Println(cells)
		}
		return nil
	})
	// Output: [3 1 20 3 1]
}

// Each rank handles the pieces from its neighbour in whatever order they come.
func ExampleWaitAny() {
	mpi.Main(func(world *mpi.Comm) error {
		var pieces [3]int
		var receives, sends []*mpi.Request
		for i := range pieces {
			receives = append(receives, world.Irecv(&pieces[i], mpi.AnySource, i))
			sends = append(sends, world.Isend(100+i, (world.Rank()+1)%world.Size(), i))
		}
		sum := 0
		for range receives {
			i, _, err := mpi.WaitAny(receives...)
			if err != nil {
				return err
			}
			sum += pieces[i]
		}
		if world.Rank() == 0 {
			fmt.Println(sum)
		}
		return mpi.WaitAll(sends...)
	})
	// Output: 303
}

// A receive that was posted in case of need is withdrawn before the job ends.
func ExampleRequest_Cancel() {
	mpi.Main(func(world *mpi.Comm) error {
		var stop bool
		request := world.Irecv(&stop, mpi.AnySource, 0)
		request.Cancel()
		if _, err := request.Wait(); !errors.Is(err, context.Canceled) {
			return err
		}
		if world.Rank() == 0 {
			fmt.Println("nobody asked to stop")
		}
		return nil
	})
	// Output: nobody asked to stop
}

// No other goroutine can take the message between Mprobe and Recv.
func ExampleComm_Mprobe() {
	mpi.Main(func(world *mpi.Comm) error {
		send := world.Isend([]int32{1, 2, 3}, (world.Rank()+1)%world.Size(), 42)
		message, status, err := world.Mprobe(mpi.AnySource, mpi.AnyTag)
		if err != nil {
			return err
		}
		values := make([]int32, status.Count)
		if _, err := message.Recv(values); err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Println(status.Tag, values)
		}
		return mpi.WaitAll(send)
	})
	// Output: 42 [1 2 3]
}
