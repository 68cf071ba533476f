package interp

import (
	"cmp"
	"math"

	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A stretch is the blocks that a branch decides about: those up to where its two ways meet.
type stretch struct {
	why  *value.Origin
	join int32 // 0 if there is no stretch
}

func (s stretch) holds() bool { return s.join != 0 }

// below returns the stretch as a callee has it: all of the callee lies in it.
func (s stretch) below() stretch {
	if s.holds() {
		s.join = math.MaxInt32
	}
	return s
}

// extend makes the stretch cover what the current branch of the frame decides about.
func (s *stretch) extend(f *Frame, why *value.Origin) {
	s.why, s.join = cmp.Or(s.why, why), max(s.join, f.Func.Blocks[f.block].Join)
}

// leave ends the stretch if the block lies beyond it.
func (s *stretch) leave(block int32) {
	if block >= s.join {
		*s = stretch{}
	}
}

// OnlySomeRanks returns why only some processes run the current block, or nil.
func (f *Frame) OnlySomeRanks() *value.Origin { return f.side.why }

// Guessing reports whether a doubtful guess has led to the current block.
func (f *Frame) Guessing() bool { return f.guessed.holds() }

// stamp marks a value that is set in the current block with what has led there. Data that
// only some processes set must keep an origin when a loop over it is summarized.
func (f *Frame) stamp(v value.Value, isData bool) value.Value {
	if isData {
		v = v.Because(f.side.why)
	}
	if f.guessed.holds() {
		return asGuessed(v)
	}
	return v
}

func asGuessed(v value.Value) value.Value {
	if s, ok := v.P.(*value.Slice); ok && !s.Length.Is(value.Guessed) {
		marked := *s
		marked.Length.Marks |= value.Guessed
		v.P = &marked
	}
	return v.With(value.Guessed)
}
