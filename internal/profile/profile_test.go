package profile

import (
	"testing"
	"time"
)

var recv, barrier = Site{"Recv", "/src/app/main.go", 20}, Site{"Barrier", "/src/app/main.go", 31}

type wait struct {
	at           Site
	waiter, late int
	seconds      float64
}

// job returns the profile of four ranks that ran for 10 s, put together from a part for each wait.
func job(waits ...wait) *Profile {
	p := new(Profile)
	for rank := range 4 {
		p.Rank(rank).Total = 10 * time.Second
	}
	for _, w := range waits {
		var part Profile
		d, row := time.Duration(w.seconds*1e9), part.Row(w.at)
		row.Calls, row.Bytes, row.Time, part.Rank(w.waiter).InCalls = 2, 1500, d+time.Millisecond, d+time.Millisecond
		part.Wait(row, w.waiter, w.late, d)
		p.Add(&part)
	}
	return p
}

func TestFinding(t *testing.T) {
	for want, p := range map[string]*Profile{
		"No rank waited for another.": job(),
		"The others waited for rank 2 for 9s in all, in Barrier at main.go:31.": job(
			wait{barrier, 0, 2, 3}, wait{barrier, 1, 2, 3}, wait{barrier, 3, 2, 3}),
		// In a pipeline each passes the delay on.
		"The others waited for rank 3 for 4s in all, in Recv at main.go:20.": job(
			wait{recv, 2, 3, 4}, wait{recv, 1, 2, 4.1}, wait{recv, 0, 1, 4.2}),
		// Workers wait for their master, which waits for the slow one.
		"The others waited for rank 1 for 5s in all, 4s of it in Recv at main.go:20.": job(
			wait{recv, 0, 1, 4}, wait{barrier, 0, 1, 1}, wait{recv, 2, 0, 5}, wait{recv, 3, 0, 5}),
		"No one rank is always late. At most, the others waited for rank 0 for 2s in all, in Recv at main.go:20.": job(
			wait{recv, 1, 0, 2}, wait{recv, 2, 1, 2}, wait{recv, 3, 2, 2}, wait{recv, 0, 3, 2}),
		"Little time is lost to waiting. At most, the others waited for rank 1 for 20ms in all, in Recv at main.go:20.": job(
			wait{recv, 0, 1, 0.02}),
	} {
		if got := p.Finding(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestTable(t *testing.T) {
	const want = `mpi: profile: 4 ranks ran for 10s, 21% of it in MPI calls and 21% waiting for a late partner
       calls      bytes       time    waiting  call (sums over all ranks)
           4       3 kB         8s         8s  Barrier at main.go:31
           2     1.5 kB      251ms      250ms  Recv at main.go:20
The others waited for rank 2 for 8.25s in all, in Barrier at main.go:31.
`
	if got := job(wait{recv, 3, 2, 0.25}, wait{barrier, 0, 2, 4}, wait{barrier, 1, 2, 4}).String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
