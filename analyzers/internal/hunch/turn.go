package hunch

import (
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Turn is a branch that a rank took, a hunch, or a moment at which replay lost sight of something.
type Turn struct {
	Moment   uint64
	At       *code.Place
	Succ     int
	Cond     value.Value
	IsBranch bool // succ is a successor of the block, not a choice of function
	Meetings int  // that the process had met
	Hunch    *Hunch
	Guess    *code.Place // of a doubt that is a guess about a murky value
	Doubt    bool
	Cut      bool // trips with collectives were skipped
}
