package scope

import (
	"reflect"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// Slices moves one slice of flat elements, of any length, for each rank. Its
// methods behave as the generated ones of the same names.
type Slices[S ~[]E, E any] struct{}

// SlicesOf returns the Slices for S, whose element type generated code may be unable to name.
func SlicesOf[S ~[]E, E any]() Slices[S, E] { return Slices[S, E]{} }

// width returns the number of elements that package mpi counts in one E.
func (Slices[S, E]) width() int {
	t := reflect.TypeFor[E]()
	return int(t.Size() / layout.Element(t).Size())
}

// split returns the ranks' parts, which share the received array.
func (s Slices[S, E]) split(all *mpi.Uneven[E]) []S {
	parts := make([]S, len(all.Counts))
	data, width := all.Data, s.width()
	for rank, count := range all.Counts {
		if n := count / width; n > 0 {
			parts[rank], data = data[:n:n], data[n:]
		}
	}
	return parts
}

// join returns the parts as one buffer with counts. It copies them only if
// they don't already follow one another in one array.
func (s Slices[S, E]) join(parts []S) (data []E, counts []int) {
	counts = make([]int, len(parts))
	total, width, adjacent := 0, s.width(), true
	for rank, part := range parts {
		counts[rank] = len(part) * width
		total += len(part)
		switch {
		case len(part) == 0:
		case data == nil:
			data = part
		case total <= cap(data) && adjacent && &data[:total][len(data)] == unsafe.SliceData(part):
			data = data[:total]
		default:
			adjacent = false
		}
	}
	if !adjacent {
		data = make([]E, 0, total)
		for _, part := range parts {
			data = append(data, part...)
		}
	}
	return data, counts
}

// store sets *into to the parts of all, unless the collective failed with err.
func (s Slices[S, E]) store(err error, all *mpi.Uneven[E], into *[]S) error {
	if err == nil {
		*into = s.split(all)
	}
	return err
}

// deliver makes store the last step of r.
func (s Slices[S, E]) deliver(r *mpi.Request, all *mpi.Uneven[E], into *[]S) *mpi.Request {
	return r.Then(func(_ mpi.Status, err error) error { return s.store(err, all, into) })
}

// Gather stores each rank's v in root's *into.
func (s Slices[S, E]) Gather(p *Port, v S, into *[]S, root int) error {
	if !p.isRoot(root) {
		return p.as("Gather").Gatherv(v, nil, nil, root)
	}
	var all mpi.Uneven[E]
	return s.store(p.as("Gather").Gatherv(v, &all, nil, root), &all, into)
}

// Igather is the nonblocking twin of Gather.
func (s Slices[S, E]) Igather(p *Port, v S, into *[]S, root int) *mpi.Request {
	switch {
	case !p.isRoot(root):
		return p.as("Igather").Igatherv(v, nil, nil, root)
	case into == nil:
		return p.failed("Igather", errNilInto)
	}
	all := new(mpi.Uneven[E])
	return s.deliver(p.as("Igather").Igatherv(v, all, nil, root), all, into)
}

// Allgather stores each rank's v in *into.
func (s Slices[S, E]) Allgather(p *Port, v S, into *[]S) error {
	var all mpi.Uneven[E]
	return s.store(p.as("Allgather").Allgatherv(v, &all, nil), &all, into)
}

// Iallgather is the nonblocking twin of Allgather.
func (s Slices[S, E]) Iallgather(p *Port, v S, into *[]S) *mpi.Request {
	if into == nil {
		return p.failed("Iallgather", errNilInto)
	}
	all := new(mpi.Uneven[E])
	return s.deliver(p.as("Iallgather").Iallgatherv(v, all, nil), all, into)
}

// scattered returns the buffer and counts that this rank passes to Scatterv.
func (s Slices[S, E]) scattered(p *Port, parts []S, root int) ([]E, []int, error) {
	if !p.isRoot(root) {
		return nil, nil, nil
	}
	data, counts := s.join(parts)
	return data, counts, p.checkParts(len(parts))
}

// Scatter stores this rank's one of root's parts in *into.
func (s Slices[S, E]) Scatter(p *Port, parts []S, into *S, root int) error {
	data, counts, err := s.scattered(p, parts, root)
	if err != nil {
		return p.locate("Scatter", err)
	}
	return p.as("Scatter").Scatterv(data, counts, into, root)
}

// Iscatter is the nonblocking twin of Scatter.
func (s Slices[S, E]) Iscatter(p *Port, parts []S, into *S, root int) *mpi.Request {
	data, counts, err := s.scattered(p, parts, root)
	if err != nil {
		return p.failed("Iscatter", err)
	}
	return p.as("Iscatter").Iscatterv(data, counts, into, root)
}

// Alltoall sends parts[r] to rank r, and stores what each rank sent to this one in *into.
func (s Slices[S, E]) Alltoall(p *Port, parts []S, into *[]S) error {
	if err := p.checkParts(len(parts)); err != nil {
		return p.locate("Alltoall", err)
	}
	var all mpi.Uneven[E]
	data, counts := s.join(parts)
	return s.store(p.as("Alltoall").Alltoallv(data, counts, &all, nil), &all, into)
}

// Ialltoall is the nonblocking twin of Alltoall.
func (s Slices[S, E]) Ialltoall(p *Port, parts []S, into *[]S) *mpi.Request {
	if err := p.checkParts(len(parts)); err != nil {
		return p.failed("Ialltoall", err)
	}
	if into == nil {
		return p.failed("Ialltoall", errNilInto)
	}
	all := new(mpi.Uneven[E])
	data, counts := s.join(parts)
	return s.deliver(p.as("Ialltoall").Ialltoallv(data, counts, all, nil), all, into)
}
