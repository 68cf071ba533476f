package mpi

import (
	"fmt"
	"math"
	"slices"
)

// Dims returns the dimensions of a grid of size ranks for [Comm.Cart]. It keeps those that are
// given, and replaces the zeros by numbers that lie as close together as can be, largest first:
// Dims(12, 0, 0) is [4 3], and Dims(12, 0, 2, 0) is [3 2 2].
func Dims(size int, dims ...int) ([]int, error) {
	if size < 1 || size > math.MaxInt32 {
		return nil, fmt.Errorf("%w: Dims: a grid cannot have %d ranks", ErrArgument, size)
	}
	given := slices.DeleteFunc(slices.Clone(dims), func(n int) bool { return n == 0 })
	rest, free := remainder(size, given), len(dims)-len(given)
	if rest == 0 || free == 0 && rest != 1 {
		return nil, fmt.Errorf("%w: Dims: no grid of %v has %d ranks", ErrArgument, dims, size)
	}
	dims, factors := slices.Clone(dims), closestFactors(rest, free)
	for i := range dims {
		if dims[i] == 0 {
			dims[i], factors = factors[0], factors[1:]
		}
	}
	return dims, nil
}

// remainder returns size divided by all of dims, or 0 if one is not a positive divisor.
func remainder(size int, dims []int) int {
	for _, n := range dims {
		if n <= 0 || size%n != 0 {
			return 0
		}
		size /= n
	}
	return size
}

// closestFactors returns count falling factors of n, with the least gap between first and last.
func closestFactors(n, count int) (best []int) {
	var divisors []int
	for d := 1; d <= n/d; d++ {
		if n%d == 0 {
			divisors = append(divisors, d, n/d)
		}
	}
	slices.Sort(divisors)
	divisors = slices.Compact(divisors)

	gap, factors := math.MaxInt, make([]int, count)
	var choose func(i, rest, limit int)
	choose = func(i, rest, limit int) {
		if i == count {
			if rest == 1 && count > 0 {
				best, gap = slices.Clone(factors), factors[0]-factors[count-1]
			}
			return
		}
		for _, d := range divisors {
			if d > limit {
				break
			}
			if factors[i] = d; rest%d == 0 && factors[0]-d < gap && (d > 1 || rest == 1) {
				choose(i+1, rest/d, d)
			}
		}
	}
	choose(0, n, n)
	return best
}
