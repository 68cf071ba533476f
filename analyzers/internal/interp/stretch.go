package interp

import (
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// join returns the block at which the ways of the current branch meet.
func (f *Frame) join() int32 { return f.Func.Blocks[f.block].Join }

// OnlySomeRanks returns why only some processes run the current block, or nil.
func (f *Frame) OnlySomeRanks() *value.Origin { return f.side.Why }

// Guessing reports whether a doubtful guess has led to the current block.
func (f *Frame) Guessing() bool { return f.guessed.Holds() }

// confirm lifts the doubt from the guesses that have led to the frame's current block.
func (f *Frame) confirm() {
	for ; f != nil && f.Guessing(); f = f.Parent {
		f.guessed, f.hunch = hunch.Stretch{}, nil
	}
}

// stamp marks a value that is set in the current block with what has led there. Data that
// only some processes set must keep an origin when a loop over it is summarized.
func (f *Frame) stamp(v value.Value, isData bool) value.Value {
	if isData {
		v = v.Because(f.side.Why)
	}
	if f.guessed.Holds() {
		return hunch.AsGuessed(v)
	}
	return v
}
