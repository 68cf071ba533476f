package mpigo

import "testing"

func TestCauseLooksPastReactions(t *testing.T) {
	j := &job{options: new(options), ranks: []*rank{{number: 0}, {number: 1}, {number: 2}}}
	r := j.ranks
	check := func(want int, wantFinal bool) {
		t.Helper()
		if f, final := j.cause(); f.rank.number != want || final != wantFinal {
			t.Errorf("got rank %d, final %v; want %d, %v", f.rank.number, final, want, wantFinal)
		}
	}
	r[0].lost, r[1].lost = r[1], r[2]
	j.fail(&failure{rank: r[0]})
	check(0, false)
	j.fail(&failure{rank: r[1]})
	check(1, false)
	j.fail(&failure{rank: r[2]})
	check(2, true)
	r[2].lost = r[1]
	check(0, true)
}
