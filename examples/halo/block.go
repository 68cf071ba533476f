package main

import (
	"iter"
	"math"
	"math/bits"
)

// rate is how far one step moves a cell towards the mean of the 27 around it.
const rate = 0.25

// waves is the number of periods of the initial state along each axis. They
// differ, so that a halo which arrives on the wrong side changes the result.
var waves = vec{1, 2, 3}

// A block is one rank's cells, with a layer of ghost cells around them.
type block struct {
	grid
	now, next []float64
	columns   []float64 // scratch space for step
}

func newBlock(g grid) *block {
	cells := (g.size[0] + 2) * (g.size[1] + 2) * (g.size[2] + 2)
	b := &block{g, make([]float64, cells), make([]float64, cells), make([]float64, g.size[2]+2)}
	for i, cell := range b.own() {
		b.now[i] = b.initial(cell)
	}
	return b
}

func (b *block) index(x, y, z int) int { return (x*(b.size[1]+2)+y)*(b.size[2]+2) + z }

// own yields the index and global position of each cell that is not a ghost.
func (b *block) own() iter.Seq2[int, vec] {
	return func(yield func(int, vec) bool) {
		for x := range b.size[0] {
			for y := range b.size[1] {
				for z := range b.size[2] {
					if !yield(b.index(x+1, y+1, z+1), vec{b.first[0] + x, b.first[1] + y, b.first[2] + z}) {
						return
					}
				}
			}
		}
	}
}

// step advances time. Each cell adds its neighbours up in the same order
// wherever the blocks meet, so the number of ranks changes no bit.
func (b *block) step() {
	for x := 1; x <= b.size[0]; x++ {
		for y := 1; y <= b.size[1]; y++ {
			b.addColumns(x, y)
			start := b.index(x, y, 0)
			relax(b.next[start:], b.now[start:], b.columns)
		}
	}
	b.now, b.next = b.next, b.now
}

// addColumns sets b.columns to the sum of the nine rows around (x, y).
func (b *block) addColumns(x, y int) {
	sums := b.columns
	row := func(dx, dy int) []float64 { return b.now[b.index(x+dx, y+dy, 0):][:len(sums)] }
	nw, north, ne := row(-1, -1), row(-1, 0), row(-1, 1)
	west, middle, east := row(0, -1), row(0, 0), row(0, 1)
	sw, south, se := row(1, -1), row(1, 0), row(1, 1)
	for z := range sums {
		sums[z] = (nw[z] + north[z] + ne[z]) + (west[z] + middle[z] + east[z]) + (sw[z] + south[z] + se[z])
	}
}

// relax moves each cell of a row towards the mean of the three columns around it.
func relax(next, now, columns []float64) {
	before, here, after := columns[0], columns[1], columns[2:]
	next, now = next[1:][:len(after)], now[1:][:len(after)]
	for z, ahead := range after {
		next[z] = (1-rate)*now[z] + rate/27*(before+here+ahead)
		before, here = here, ahead
	}
}

func (b *block) initial(cell vec) float64 {
	phase := (waves[0]*cell[0] + waves[1]*cell[1] + waves[2]*cell[2]) % b.n
	return math.Cos(2 * math.Pi * float64(phase) / float64(b.n))
}

// residual returns the block's greatest distance from the exact solution.
func (b *block) residual(steps int) float64 {
	mean := 1.0 // of 27 cells, over the value of the middle one
	for _, periods := range waves {
		mean *= (1 + 2*math.Cos(2*math.Pi*float64(periods)/float64(b.n))) / 3
	}
	amplitude := math.Pow(1-rate+rate*mean, float64(steps))
	worst := 0.0
	for i, cell := range b.own() {
		worst = max(worst, math.Abs(b.now[i]-amplitude*b.initial(cell)))
	}
	return worst
}

// checksum returns the block's share of a sum of integers, which no order of addition can change.
func (b *block) checksum() uint64 {
	var sum uint64
	for i, cell := range b.own() {
		position := (cell[0]*b.n+cell[1])*b.n + cell[2]
		sum += bits.RotateLeft64(math.Float64bits(b.now[i]), position) * uint64(2*position+1)
	}
	return sum
}
