package study

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"

	"gonum.org/v1/gonum/floats"

	"tempering/internal/pt"
)

type Result struct {
	Task    Task
	Summary pt.Summary
}

// wireResult lacks Result's methods, which gob would otherwise call again.
type wireResult Result

func (r Result) MarshalBinary() ([]byte, error) {
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode(wireResult(r))
	return b.Bytes(), err
}

func (r *Result) UnmarshalBinary(data []byte) error {
	*r = Result{}
	return gob.NewDecoder(bytes.NewReader(data)).Decode((*wireResult)(r))
}

// Print ranks the models, best first.
func Print(w io.Writer, results []Result) {
	if len(results) == 0 {
		return
	}
	slices.SortFunc(results, func(a, b Result) int { return cmp.Compare(b.Summary.LogEvidence, a.Summary.LogEvidence) })
	logs := make([]float64, len(results))
	for i, r := range results {
		logs[i] = r.Summary.LogEvidence
	}
	total := floats.LogSumExp(logs)

	tw := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(tw, "model\tprior\tlog Z\tweight\tblocks\tworst swap rate\tmax log L")
	for _, r := range results {
		t, s := r.Task, r.Summary
		fmt.Fprintf(tw, "%v %d\t%g\t%.2f\t%.3f\t%d\t%.2f\t%.2f\n", t.Family, t.Order, t.PriorWidth,
			s.LogEvidence, math.Exp(s.LogEvidence-total), s.Blocks, floats.Min(s.SwapRates), s.BestLogL)
	}
	tw.Flush()
	best := results[0].Summary
	fmt.Fprintf(w, "best model: mean %.3f, deviation %.3f, best fit %.3f\n", best.Mean, best.StdDev, best.Best)
}
