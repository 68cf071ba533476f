package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// maxRows keeps the table short.
const maxRows = 20

// String returns the headline, the table and the finding.
func (p *Profile) String() string {
	var b strings.Builder
	const format = "  %10v %10v %10v %10v  %v\n"
	fmt.Fprintf(&b, "mpi: profile: %s\n"+format, p.Headline(), "calls", "bytes", "time", "waiting", "call (sums over all ranks)")
	rows := p.Costliest()
	for _, r := range rows[:min(len(rows), maxRows)] {
		fmt.Fprintf(&b, format, r.Calls, Bytes(r.Bytes), Time(r.Time), Time(r.Waiting()), r.Site)
	}
	if len(rows) > maxRows {
		var calls, bytes int64
		var spent, waiting time.Duration
		for _, r := range rows[maxRows:] {
			calls, bytes, spent, waiting = calls+r.Calls, bytes+r.Bytes, spent+r.Time, waiting+r.Waiting()
		}
		fmt.Fprintf(&b, format, calls, Bytes(bytes), Time(spent), Time(waiting), fmt.Sprintf("(%d more)", len(rows)-maxRows))
	}
	return b.String() + p.Finding() + "\n"
}

// sums adds up the ranks, of which the longest ran for length.
func (p *Profile) sums() (all Rank, length time.Duration) {
	for _, r := range p.Ranks {
		// Several goroutines may be in calls at once.
		inCalls := min(r.InCalls, r.Total)
		all.Total, all.InCalls, all.Waiting = all.Total+r.Total, all.InCalls+inCalls, all.Waiting+min(r.Waiting, inCalls)
		length = max(length, r.Total)
	}
	return all, length
}

// Headline says how long the job ran, and what shares of that went to MPI and to waiting.
func (p *Profile) Headline() string {
	all, length := p.sums()
	who := fmt.Sprint(len(p.Ranks), " ranks")
	if len(p.Ranks) == 1 {
		who = "1 rank"
	}
	return fmt.Sprintf("%s ran for %s, %.0f%% of it in MPI calls and %.0f%% waiting for a late partner",
		who, Time(length), percent(all.InCalls, all.Total), percent(all.Waiting, all.Total))
}

// Finding says which rank the others waited for, where and how long.
func (p *Profile) Finding() string {
	rank, caused := p.Culprit()
	if caused == 0 {
		return "No rank waited for another."
	}
	row := slices.MaxFunc(p.Rows, func(a, b *Row) int { return cmp.Compare(a.Late[rank], b.Late[rank]) })
	finding := fmt.Sprintf("waited for rank %d for %s in all, ", rank, Time(caused))
	if there := row.Late[rank]; percent(there, caused) >= 95 {
		finding += fmt.Sprintf("in %v.", row.Site)
	} else {
		finding += fmt.Sprintf("%s of it in %v.", Time(there), row.Site)
	}
	all, _ := p.sums()
	switch own := p.Rank(rank); {
	case percent(all.Waiting, all.Total) < 5:
		return "Little time is lost to waiting. At most, the others " + finding
	case own.Waiting*time.Duration(len(p.Ranks)) > all.Waiting*3/4:
		return "No one rank is always late. At most, the others " + finding
	}
	return "The others " + finding
}

func percent(part, whole time.Duration) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// Time returns a duration with three digits.
func Time(d time.Duration) string {
	if d >= time.Second {
		return scaled(d.Seconds(), "s")
	}
	return scaled(float64(d), "ns", "µs", "ms", "s")
}

// Bytes returns a number of bytes with three digits.
func Bytes(n int64) string { return scaled(float64(n), " B", " kB", " MB", " GB", " TB", " PB") }

func scaled(x float64, units ...string) string {
	for ; x >= 999.5 && len(units) > 1; units = units[1:] {
		x /= 1000
	}
	if x >= 999.5 {
		return fmt.Sprintf("%.0f%s", x, units[0])
	}
	return fmt.Sprintf("%.3g%s", x, units[0])
}
