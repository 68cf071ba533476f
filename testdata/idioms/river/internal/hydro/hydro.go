// Package hydro has the hillslope and channel models of one sub-basin.
package hydro

import (
	"math"

	"river/internal/catchment"
)

// Indexes into Params.
const (
	Capacity = iota
	Shape
	Quick
	Slow
	Celerity
	NumParams
)

// Params are the calibrated quantities.
type Params [NumParams]float64

// Bounds of the parameters.
var (
	Lower = Params{40, 0.5, 0.1, 0.005, 5}
	Upper = Params{400, 4, 0.9, 0.1, 60}
)

// Balance is rain, evaporation and runoff, in mm km2.
type Balance [3]float64

// Runoff adds the hillslopes' discharge to q, after the HBV model.
func Runoff(q []float64, b catchment.Basin, rain []float64, p Params, sum *Balance) {
	soil, upper, lower := p[Capacity]/2, 0.0, 0.0
	for day, mm := range rain {
		mm *= b.Wetness
		recharge := mm * math.Pow(min(soil/p[Capacity], 1), p[Shape])
		soil += mm - recharge
		evap := min(soil, catchment.Evaporation(day)*soil/p[Capacity])
		soil -= evap
		upper += recharge
		percolation := min(upper, 1.5)
		upper -= percolation
		lower += percolation
		fast, base := p[Quick]*upper, p[Slow]*lower
		upper -= fast
		lower -= base
		q[day] += (fast + base) * b.Area / 86.4
		sum[0] += mm * b.Area
		sum[1] += evap * b.Area
		sum[2] += (fast + base) * b.Area
	}

}

// Muskingum routes q down the reach in place.
func Muskingum(q []float64, b catchment.Basin, p Params) {
	k := max(b.Length/p[Celerity], 0.65)
	x := min(0.2, 0.5/k)
	d := 2*k*(1-x) + 1
	c0, c1, c2 := (1-2*k*x)/d, (1+2*k*x)/d, (2*k*(1-x)-1)/d
	before := q[0]
	for t := 1; t < len(q); t++ {
		in := q[t]
		q[t] = c0*in + c1*before + c2*q[t-1]
		before = in
	}

}
