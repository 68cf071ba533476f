// Package randlc is the 46-bit congruential generator of the NAS benchmarks.
package randlc

const (
	mult = 1220703125
	mask = 1<<46 - 1
)

// Stream is the generator's state.
type Stream uint64

// At returns the standard stream, n draws in.
func At(n int) Stream {
	x, a := uint64(314159265), uint64(mult)
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			x = x * a & mask
		}
		a = a * a & mask
	}
	return Stream(x)
}

// Next draws from (0, 1).
func (s *Stream) Next() float64 {
	*s = *s * mult & mask
	return float64(*s) / (1 << 46)
}
