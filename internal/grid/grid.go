// Package grid lays ranks out on a grid, in row-major order. The runtime and the
// analyzers share it, so that replay finds the neighbours that a run would.
package grid

import (
	"math"
	"slices"
)

// Fill returns dims with its zeros replaced so that the grid has size ranks, if that can be done.
func Fill(size int, dims []int) ([]int, bool) {
	given := slices.DeleteFunc(slices.Clone(dims), func(n int) bool { return n == 0 })
	rest, free := remainder(size, given), len(dims)-len(given)
	if rest == 0 || free == 0 && rest != 1 {
		return nil, false
	}
	dims, factors := slices.Clone(dims), closestFactors(rest, free)
	for i := range dims {
		if dims[i] == 0 {
			dims[i], factors = factors[0], factors[1:]
		}
	}
	return dims, true
}

// Fits reports whether the grid has size ranks.
func Fits(size int, dims []int) bool { return remainder(size, dims) == 1 }

// Coords returns a rank's coordinates.
func Coords(dims []int, rank int) []int {
	coords := make([]int, len(dims))
	for i, n := range slices.Backward(dims) {
		coords[i], rank = rank%n, rank/n
	}
	return coords
}

// RankAt returns the rank at the coordinates, or none if they lie beyond an edge that does not wrap round.
func RankAt(dims []int, periodic []bool, coords []int, none int) (rank int) {
	for i, n := range dims {
		wrapped := (coords[i]%n + n) % n
		if wrapped != coords[i] && !periodic[i] {
			return none
		}
		rank = rank*n + wrapped
	}
	return rank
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
