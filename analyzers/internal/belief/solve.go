package belief

import (
	"go/token"

	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A function that checks many settings returns one error, merged from all its tests. The likeliest
// answer to each test need not make that error nil, and then no run would get past it.

// maxRetries bounds the search for answers.
const maxRetries = 32

// A solver tries answers to the simple conditions within a merged one.
type solver struct {
	*Book
	answers map[uint64]bool
	picks   []pick // in the order made
}

type pick struct {
	id      uint64
	changed bool
}

// Solve returns answers, by identity, under which cond has the wanted truth.
// It returns nil if the likeliest ones will do, or if it finds none.
func (b *Book) Solve(cond value.Value, want bool) map[uint64]bool {
	if cond.Expr(token.IF) == nil && cond.Expr(token.NOT) == nil {
		return nil
	}
	s := solver{Book: b, answers: map[uint64]bool{}}
	if s.truth(cond, want) == want {
		return nil
	}
	for range maxRetries {
		if !s.changeLast() {
			break
		}
		if s.truth(cond, want) == want {
			return s.answers
		}
	}
	return nil
}

// truth evaluates cond, and picks an answer for each part that has none yet.
func (s *solver) truth(cond value.Value, prefer bool) bool {
	if cond.Kind == value.KindInt {
		return cond.N != 0
	}
	if e := cond.Expr(token.NOT); e != nil {
		return !s.truth(e.X, !prefer)
	}
	if e := cond.Expr(token.IF); e != nil {
		if s.truth(e.X, LeadsTo(e, prefer)) {
			return s.truth(e.Y, prefer)
		}
		return s.truth(e.Z, prefer)
	}
	id := cond.Hash()
	if _, answered := s.answers[id]; !answered {
		if may := s.Possible(cond); may != s.Possible(value.Not(cond)) {
			return may
		}
		s.answers[id], s.picks = prefer, append(s.picks, pick{id: id})
	}
	return s.answers[id]
}

// changeLast gives the other answer to the last pick that has not had it, and forgets those after it.
func (s *solver) changeLast() bool {
	for ; len(s.picks) > 0; s.picks = s.picks[:len(s.picks)-1] {
		last := &s.picks[len(s.picks)-1]
		if !last.changed {
			last.changed, s.answers[last.id] = true, !s.answers[last.id]
			return true
		}
		delete(s.answers, last.id)
	}
	return false
}

// LeadsTo returns the side of a choice between conditions that is likelier to give the answer.
func LeadsTo(e *value.Expr, answer bool) bool { return Chance(e.Y, answer) >= Chance(e.Z, answer) }

// Chance returns the share of a condition's cases that give the answer, with half for an unknown one.
func Chance(cond value.Value, answer bool) float64 {
	if e := cond.Expr(token.IF); e != nil {
		return (Chance(e.Y, answer) + Chance(e.Z, answer)) / 2
	}
	if cond.Kind != value.KindInt {
		return 0.5
	}
	return float64(value.Bool((cond.N != 0) == answer).N)
}
