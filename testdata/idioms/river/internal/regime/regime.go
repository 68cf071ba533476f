// Package regime summarises the flow regime of each sub-basin.
package regime

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"river/internal/catchment"
	"river/internal/routing"
)

// Row is the signatures of one basin.
type Row struct {
	Basin        int
	Mean         float64
	Q5, Q50, Q95 float64 // exceeded that percentage of the time
	Flashiness   float64 // Richards-Baker index
}

func signatures(basin int, q []float64) Row {
	sorted := slices.Clone(q)
	slices.Sort(sorted)
	n := len(q)
	r := Row{
		Basin: basin,
		Q5:    sorted[n*95/100],
		Q50:   sorted[n/2],
		Q95:   sorted[n*5/100],
	}

	total, path := 0.0, 0.0
	for t, v := range q {
		total += v
		if t > 0 {
			path += math.Abs(v - q[t-1])
		}
	}

	r.Mean = total / float64(n)
	if total > 0 {
		r.Flashiness = path / total
	}
	return r
}

// Table prints the outlet's regime, and writes all rows if path is set.
// It is collective over the model's team.
func Table(m *routing.Model, path string, out io.Writer) error {
	c := m.Comm
	var mine, rows []Row
	for _, b := range m.Mine {
		mine = append(mine, signatures(b, m.Flow[b][catchment.Warmup:]))
	}
	var counts []int
	if c.Rank() == 0 {
		counts = make([]int, c.Size())
	}
	if err := c.Gather(len(mine), counts, 0); err != nil {
		return err
	}

	total := 0
	for _, n := range counts {
		total += n
	}
	rows = make([]Row, total)
	if err := c.Gatherv(mine, rows, counts, 0); err != nil {
		return err
	}

	var err error
	if c.Rank() == 0 {
		slices.SortFunc(rows, func(a, b Row) int {
			return a.Basin - b.Basin
		})
		fmt.Fprintf(out, "outlet: mean %.2f, Q5 %.2f, Q95 %.2f m3/s\n", rows[0].Mean, rows[0].Q5, rows[0].Q95)
		if path != "" {
			err = write(path, rows)
		}
	}

	return c.Agree(err)
}

func write(path string, rows []Row) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}

	w := bufio.NewWriter(f)
	fmt.Fprintln(w, "basin,mean,q5,q50,q95,flashiness")
	for _, r := range rows {
		fmt.Fprintf(w, "%d,%g,%g,%g,%g,%g\n", r.Basin, r.Mean, r.Q5, r.Q50, r.Q95, r.Flashiness)
	}
	return errors.Join(w.Flush(), f.Close())
}
