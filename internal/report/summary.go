package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Limits that keep a page small, whatever the trace.
const (
	maxRows   = 512
	maxItems  = 120_000
	maxArrows = 20_000
	maxSide   = 256 // of the matrix
)

// A drawing is what the page's script draws. Times are nanoseconds from the start.
type drawing struct {
	Length int64      `json:"length"`
	Labels []string   `json:"labels"`
	Rows   []row      `json:"rows"`
	Arrows [][4]int64 `json:"arrows"` // row and time of each end
	Groups []string   `json:"groups"` // the ranks of each row and column of the matrix
	Cells  [][5]int64 `json:"cells"`  // from, to, bytes, messages and waiting

	labels map[string]int64
	notes  []string // on what was left out
}

type row struct {
	Name  string `json:"name"`
	Items []item `json:"items"`
}

// An item is a call or, with the label of the longest, several short ones. It has these elements.
type item [8]int64

const (
	itemBegin = iota
	itemLength
	itemInCalls
	itemWaiting
	itemCalls
	itemBytes
	itemLabel
	itemLate // the rank that it waited for, or -1 if it stands for several calls
)

func (t *trace) draw() *drawing {
	d := &drawing{Length: max(t.end-t.begin, 1), Labels: []string{}, labels: map[string]int64{}}
	rows := d.drawCalls(t)
	d.drawArrows(t, rows)
	d.drawMatrix(t)
	return d
}

func (d *drawing) note(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

// pickThreads returns the threads that get a row: all, or the first ones of a sample of ranks.
func (d *drawing) pickThreads(t *trace) []thread {
	threads, busy := slices.Collect(maps.Keys(t.threads)), map[int]bool{}
	for _, on := range threads {
		busy[on.rank] = true
	}
	for rank := range t.profile.Ranks {
		if !busy[rank] {
			threads = append(threads, thread{rank, rank})
		}
	}
	slices.SortFunc(threads, func(a, b thread) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.id, b.id)) })
	if len(threads) <= maxRows {
		return threads
	}
	firsts := slices.CompactFunc(slices.Clone(threads), func(a, b thread) bool { return a.rank == b.rank })
	if len(firsts) < len(threads) {
		d.note("Calls that a rank made while it was in another are left out.")
	}
	stride := (len(firsts) + maxRows - 1) / maxRows
	if stride > 1 {
		d.note("One rank in %d is shown, and the one that the others waited for.", stride)
	}
	culprit, _ := t.profile.Culprit()
	var sample []thread
	for i, on := range firsts {
		if i%stride == 0 || on.rank == culprit {
			sample = append(sample, on)
		}
	}
	return sample
}

// drawCalls returns the row of each thread that has one.
func (d *drawing) drawCalls(t *trace) map[thread]int {
	rows, threads := map[thread]int{}, d.pickThreads(t)
	for i, on := range threads {
		name := fmt.Sprint("rank ", on.rank)
		if i > 0 && threads[i-1].rank == on.rank {
			name += " +"
		}
		rows[on], d.Rows = i, append(d.Rows, row{name, []item{}})
	}
	calls := make([][]*call, len(threads))
	for _, c := range t.calls {
		if i, ok := rows[c.thread]; ok {
			calls[i] = append(calls[i], c)
		}
	}
	var grain int64
	if len(t.calls) > maxItems {
		// Each grain of a row gives at most one item of short calls, and one long call.
		grain = d.Length/int64(maxItems/2/len(threads)) + 1
		d.note("The trace has %d calls, so short ones are drawn together, as shares of the row's height.", len(t.calls))
	}
	for i, list := range calls {
		slices.SortFunc(list, func(a, b *call) int { return cmp.Compare(a.begin, b.begin) })
		for len(list) > 0 {
			n := 1
			for first := list[0]; first.end-first.begin < grain && n < len(list); n++ {
				if c := list[n]; c.begin/grain != first.begin/grain || c.end-c.begin >= grain {
					break
				}
			}
			d.Rows[i].Items, list = append(d.Rows[i].Items, d.item(list[:n], t.begin)), list[n:]
		}
	}
	return rows
}

func (d *drawing) item(calls []*call, origin int64) (it item) {
	longest := calls[0]
	for _, c := range calls {
		if c.end-c.begin > longest.end-longest.begin {
			longest = c
		}
		it[itemLength] = max(it[itemLength], c.end-calls[0].begin)
		it[itemInCalls] += c.end - c.begin
		it[itemWaiting] += c.wait
		it[itemCalls] += c.count
		it[itemBytes] += c.bytes
	}
	site := longest.row.Site
	if it[itemLate] = -1; len(calls) == 1 {
		it[itemLate], site.Call = int64(longest.late), longest.name
	}
	label := site.String()
	if longest.open {
		label += ", which never returned"
	} else if longest.failure != "" {
		label += ", which failed: " + longest.failure
	}
	if _, ok := d.labels[label]; !ok {
		d.labels[label], d.Labels = int64(len(d.Labels)), append(d.Labels, label)
	}
	it[itemBegin], it[itemLabel] = calls[0].begin-origin, d.labels[label]
	return it
}

func (d *drawing) drawArrows(t *trace, rows map[thread]int) {
	if len(t.arrows) > maxArrows {
		d.note("Its %d messages are too many to draw.", len(t.arrows))
		return
	}
	for _, a := range t.arrows {
		from, sent := rows[a.from]
		if to, received := rows[a.to]; sent && received {
			d.Arrows = append(d.Arrows, [4]int64{int64(from), a.sent - t.begin, int64(to), a.received - t.begin})
		}
	}
}

func (d *drawing) drawMatrix(t *trace) {
	ranks, group := slices.Sorted(maps.Keys(t.profile.Ranks)), map[int]int{}
	for chunk := range slices.Chunk(ranks, max((len(ranks)+maxSide-1)/maxSide, 1)) {
		for _, rank := range chunk {
			group[rank] = len(d.Groups)
		}
		name := fmt.Sprint(chunk[0])
		if len(chunk) > 1 {
			name += fmt.Sprint("-", chunk[len(chunk)-1])
		}
		d.Groups = append(d.Groups, name)
	}
	sums := map[pair]flow{}
	for p, f := range t.traffic {
		from, known := group[p.from]
		if to, ok := group[p.to]; ok && known {
			s := sums[pair{from, to}]
			sums[pair{from, to}] = flow{s.bytes + f.bytes, s.messages + f.messages, s.wait + f.wait}
		}
	}
	for p, f := range sums {
		d.Cells = append(d.Cells, [5]int64{int64(p.from), int64(p.to), f.bytes, f.messages, f.wait})
	}
	slices.SortFunc(d.Cells, func(a, b [5]int64) int { return slices.Compare(a[:], b[:]) })
}
