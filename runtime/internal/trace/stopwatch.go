package trace

// A stopwatch tells a clock's time more cheaply, for one goroutine at a time. It counts the
// processor's cycles, but only for a short stretch after it has read the clock. So a counter
// that jumps, or differs between cores, puts it out by about that stretch at most.
type stopwatch struct {
	read, mark reading // the last one, and the one from which the rate is being measured
	rate       float64 // nanoseconds for each cycle
	stretch    uint64  // in cycles; 0 until the rate is known
}

type reading struct {
	cycles uint64
	time   int64 // the clock's own
}

// The times, in nanoseconds, for which cycles are counted, and over which their rate is measured.
const stretchTime, rateTime = 20e3, 20e6

func (s *stopwatch) now(c *clock) int64 {
	count := cycles()
	if passed := count - s.read.cycles; passed < s.stretch {
		return s.read.time + int64(float64(int64(passed))*s.rate) + c.offset.Load()
	}
	t := c.own()
	// A thread that was held up between the two has no reading.
	if cycles()-count < maxReadingCycles {
		s.take(reading{count, t})
	}
	return t + c.offset.Load()
}

const maxReadingCycles = 5000

func (s *stopwatch) take(r reading) {
	if s.read = r; r.time-s.mark.time <= rateTime {
		return
	}
	if s.stretch = 0; s.mark.cycles != 0 && r.cycles > s.mark.cycles {
		s.rate = float64(r.time-s.mark.time) / float64(r.cycles-s.mark.cycles)
		s.stretch = uint64(stretchTime / s.rate)
	}
	s.mark = r
}
