package belief

import (
	"math"
	"testing"

	"github.com/mpivet/mpivet/analyzers/internal/value"
)

func TestANewBoundPassesWhatIsRuledOut(t *testing.T) {
	f := &Fact{Low: math.MinInt64, High: math.MaxInt64}
	f.Learn(Claim{N: 1}, false)
	f.Confine(1, math.MaxInt64)
	if holds, known := f.Implies(Claim{N: 2, IsLess: true}); holds || !known {
		t.Errorf("a number from 1 that is not 1 may be below 2: %+v", f)
	}
}

func TestABoundLeavesSomeValue(t *testing.T) {
	f := &Fact{Low: 0, High: 5}
	f.Learn(Claim{N: 3}, false)
	for _, bounds := range [][2]int64{{3, 3}, {6, 9}} {
		if f.Confine(bounds[0], bounds[1]); f.Low != 0 || f.High != 5 {
			t.Errorf("confined to %v: %+v", bounds, f)
		}
	}
}

func TestACountThatProvesToBeALengthIsNotNegative(t *testing.T) {
	b, count := NewBook(new(int)), value.Unknown(7)
	b.FactAbout(count).Learn(Claim{N: 1, IsLess: true}, true)
	if holds, known := b.FactAbout(count.With(value.Natural)).Implies(Claim{N: 0}); !holds || !known {
		t.Errorf("a length below 1 may be other than 0: %+v", b.FactAbout(count))
	}
}
