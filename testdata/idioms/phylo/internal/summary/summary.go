// Package summary digests the samples of the cold chain.
package summary

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"phylo/internal/tree"
)

// Params are a sample's scalars.
type Params struct {
	Gen         int
	LogL, Kappa float64
}

// Sample is one draw from the posterior.
type Sample struct {
	Params
	Tree tree.Tree
}

// Trace is the samples so far.
type Trace struct{ samples []Sample }

// Add appends a sample.
func (t *Trace) Add(s Sample) { t.samples = append(t.samples, s) }

// Len counts the samples, burn-in included.
func (t *Trace) Len() int { return len(t.samples) }

func (t *Trace) kept() []Sample { return t.samples[len(t.samples)/4:] }

// MeanLogL averages over the samples after burn-in.
func (t *Trace) MeanLogL() float64 {
	var sum float64
	for _, s := range t.kept() {
		sum += s.LogL
	}
	return sum / float64(max(len(t.kept()), 1))
}

// ESS is the effective sample size of the log likelihood, or 0 if it is too early to say.
func (t *Trace) ESS() float64 {
	x, mean := t.kept(), t.MeanLogL()
	cov := func(lag int) (c float64) {
		for i := lag; i < len(x); i++ {
			c += (x[i].LogL - mean) * (x[i-lag].LogL - mean)
		}
		return c
	}
	variance := cov(0)
	if len(x) < 10 || variance == 0 {
		return 0
	}
	tau := 1.0
	for lag := 1; lag < len(x) && cov(lag) > 0; lag++ {
		tau += 2 * cov(lag) / variance
	}
	return float64(len(x)) / tau
}

// Print lists the clades of the majority-rule consensus.
func (t *Trace) Print(w io.Writer, names []string) {
	count := map[uint64]int{}
	for _, s := range t.kept() {
		for _, split := range s.Tree.Splits() {
			count[split]++
		}
	}
	for _, split := range slices.Sorted(maps.Keys(count)) {
		support := float64(count[split]) / float64(len(t.kept()))
		if support <= 0.5 {
			continue
		}
		var clade []string
		for i, name := range names {
			if split>>i&1 != 0 {
				clade = append(clade, name)
			}
		}
		fmt.Fprintf(w, "%.2f  %s\n", support, strings.Join(clade, " "))
	}
	fmt.Fprintf(w, "mean lnL %.2f, ESS %.1f\n", t.MeanLogL(), t.ESS())
}

// WriteTrees saves all sampled trees, one to a line.
func (t *Trace) WriteTrees(path string, names []string) error {
	var b strings.Builder
	for _, s := range t.samples {
		fmt.Fprintf(&b, "[gen %d] %s\n", s.Gen, s.Tree.Newick(names))
	}
	return os.WriteFile(path, []byte(b.String()), 0o644)
}
