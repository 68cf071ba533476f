//go:build linux

package main

import (
	"fmt"
	"html"
	"math"
)

// A bar is our time in one row, over that of the faster peer.
type bar struct {
	title string
	ratio float64
}

// draw returns an SVG chart whose bars start at a ratio of 1, on a logarithmic axis.
func draw(bars []bar) []byte {
	const width, parity, doubling, top, step = 760, 560, 70, 56, 20
	x := func(ratio float64) float64 { return parity + doubling*math.Log2(min(max(ratio, 1.0/8), 5)) }
	bottom := top + step*len(bars)
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
<rect width="100%%" height="100%%" fill="white"/>
<text x="10" y="20" font-size="14">mpivet's time over that of the faster of Open MPI and MPICH; left is faster</text>
`, width, bottom+10)
	for ratio := 1.0 / 8; ratio <= 4; ratio *= 2 {
		svg = fmt.Appendf(svg, `<path d="M%.0f %dV%d" stroke="#ccc"/><text x="%.0[1]f" y="%[4]d" text-anchor="middle">%g</text>`+"\n",
			x(ratio), top-4, bottom, top-10, ratio)
	}
	for i, b := range bars {
		y, end, color := top+step*i, x(b.ratio), "#2b7bba"
		if b.ratio > 1 {
			color = "#d9822b"
		}
		svg = fmt.Appendf(svg, `<text x="10" y="%d">%s</text>`, y+12, html.EscapeString(b.title))
		svg = fmt.Appendf(svg, `<rect x="%.1f" y="%d" width="%.1f" height="14" fill="%s"/>`, min(end, parity), y+1, math.Abs(end-parity), color)
		svg = fmt.Appendf(svg, `<text x="%.1f" y="%d">%.2f</text>`+"\n", max(end, parity)+4, y+12, b.ratio)
	}
	return append(svg, "</svg>\n"...)
}
