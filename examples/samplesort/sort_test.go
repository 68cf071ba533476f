package samplesort_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mpivet/mpivet/examples/samplesort"
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

type city struct {
	name   string
	people int
}

// check sorts a shuffle of item(0) to item(n-1), which are in order.
func check[T comparable](world *mpi.Comm, n int, item func(int) T, compare func(a, b T) int) error {
	var mine []T
	for i, place := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
		if i%world.Size() == world.Rank() {
			mine = append(mine, item(place))
		}
	}
	part, offset, err := samplesort.Sort(world, mine, compare)
	if err != nil {
		return err
	}
	var want []T
	for i := range part {
		want = append(want, item(offset+i))
	}
	if last := world.Rank() == world.Size()-1; !slices.Equal(part, want) || last && offset+len(part) != n {
		return fmt.Errorf("of %d items, the part at %d is %v", n, offset, part)
	}
	return nil
}

func TestNumbers(t *testing.T) {
	for _, n := range []int{0, 2, 1000} {
		mpitest.Run(t, 5, func(world *mpi.Comm) error {
			return check(world, n, func(i int) float64 { return float64(i / 3) }, cmp.Compare)
		})
	}
}

func TestRecords(t *testing.T) {
	mpitest.Explore(t, 3, func(world *mpi.Comm) error {
		return check(world, 100,
			func(i int) city { return city{fmt.Sprint("city ", i), 10 * i} },
			func(a, b city) int { return cmp.Compare(a.people, b.people) })
	})
}
