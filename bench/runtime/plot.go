//go:build linux

package main

import (
	"fmt"
	"html"
	"math"
)

// A bar is our time in one row, over that of the faster peer.
type bar struct {
	title  string
	ratios [distances]float64 // 0 where there is none
}

var colors = [distances]string{near: "#2b7bba", far: "#d9822b"}

// draw returns an SVG chart whose bars start at a ratio of 1, on a logarithmic axis.
func draw(bars []bar) []byte {
	const width, parity, doubling, top, step = 760, 600, 90, 76, 28
	x := func(ratio float64) float64 { return parity + doubling*math.Log2(min(max(ratio, 1.0/10), 2.5)) }
	bottom := top + step*len(bars)
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
<rect width="100%%" height="100%%" fill="white"/>
<text x="10" y="20" font-size="14">mpivet's time over that of the faster of Open MPI and MPICH; left is faster</text>
`, width, bottom+10)
	for ratio := 1.0 / 8; ratio <= 2; ratio *= 2 {
		svg = fmt.Appendf(svg, `<path d="M%.0f %dV%d" stroke="#ccc"/><text x="%.0[1]f" y="%[4]d" text-anchor="middle">%g</text>`+"\n",
			x(ratio), top-4, bottom, top-10, ratio)
	}
	for d, color := range colors {
		svg = fmt.Appendf(svg, `<text x="%d" y="42" fill="%s">■ %v cores</text>`+"\n", 10+100*d, color, distance(d))
	}
	for i, b := range bars {
		svg = fmt.Appendf(svg, `<text x="10" y="%d">%s</text>`+"\n", top+step*i+15, html.EscapeString(b.title))
		for d, ratio := range b.ratios {
			if ratio == 0 {
				continue
			}
			y, end := top+step*i+11*d, x(ratio)
			svg = fmt.Appendf(svg, `<rect x="%.1f" y="%d" width="%.1f" height="10" fill="%s"/>`, min(end, parity), y, math.Abs(end-parity), colors[d])
			svg = fmt.Appendf(svg, `<text x="%.1f" y="%d" font-size="10">%.2f</text>`+"\n", max(end, parity)+4, y+9, ratio)
		}
	}
	return append(svg, "</svg>\n"...)
}
