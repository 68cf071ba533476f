package scope

import (
	"cmp"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/layout"
	"github.com/mpivet/mpivet/runtime/internal/runs"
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
func (s Slices[S, E]) split(all *buffer.Proxy[E]) []S {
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

// dealing returns a collective that sends one of the parts to each rank.
func (s Slices[S, E]) dealing(p *Port, name string, kind coll.Kind, root int, parts []S) *collective {
	c := &collective{name: name, Signature: coll.Signature{Kind: kind, Root: root}}
	c.Fault = p.checkParts(len(parts))
	for _, part := range parts {
		c.fail(p.readable(runs.Bytes(part)))
	}
	if c.Fault != nil {
		parts = make([]S, p.size())
	}
	c.Send, c.SendCounts = s.join(parts)
	return c
}

// collecting makes c store each rank's slice in *into.
func (s Slices[S, E]) collecting(c *collective, into *[]S) *collective {
	all := &buffer.Proxy[E]{Variable: buffer.Variable(into)}
	c.fail(required(into))
	c.Recv, c.finish = all, func() error {
		*into = s.split(all)
		return nil
	}
	return c
}

func (s Slices[S, E]) gather(p *Port, v S, into *[]S, root int) *collective {
	c := &collective{name: "Gather", Signature: coll.Signature{Kind: coll.Gatherv, Root: root}, Args: coll.Args{Send: v}}
	if !p.is(root) {
		return c
	}
	return s.collecting(c, into)
}

// Gather stores each rank's v in root's *into.
func (s Slices[S, E]) Gather(p *Port, v S, into *[]S, root int) error {
	return p.run(s.gather(p, v, into, root))
}

// Igather is the nonblocking twin of Gather.
func (s Slices[S, E]) Igather(p *Port, v S, into *[]S, root int) *mpi.Request {
	return p.start(s.gather(p, v, into, root))
}

func (s Slices[S, E]) allgather(v S, into *[]S) *collective {
	return s.collecting(&collective{name: "Allgather", Signature: coll.Signature{Kind: coll.Allgatherv}, Args: coll.Args{Send: v}}, into)
}

// Allgather stores each rank's v in *into.
func (s Slices[S, E]) Allgather(p *Port, v S, into *[]S) error { return p.run(s.allgather(v, into)) }

// Iallgather is the nonblocking twin of Allgather.
func (s Slices[S, E]) Iallgather(p *Port, v S, into *[]S) *mpi.Request {
	return p.start(s.allgather(v, into))
}

func (s Slices[S, E]) scatter(p *Port, parts []S, into *S, root int) *collective {
	c := &collective{name: "Scatter", Signature: coll.Signature{Kind: coll.Scatterv, Root: root}}
	if p.is(root) {
		c = s.dealing(p, c.name, c.Kind, root, parts)
	}
	return s.receiving(c, into)
}

// receiving makes c store one slice in *into.
func (Slices[S, E]) receiving(c *collective, into *S) *collective {
	c.fail(required(into))
	c.Recv = cmp.Or(into, new(S))
	return c
}

// Scatter stores this rank's one of root's parts in *into.
func (s Slices[S, E]) Scatter(p *Port, parts []S, into *S, root int) error {
	return p.run(s.scatter(p, parts, into, root))
}

// Iscatter is the nonblocking twin of Scatter.
func (s Slices[S, E]) Iscatter(p *Port, parts []S, into *S, root int) *mpi.Request {
	return p.start(s.scatter(p, parts, into, root))
}

func (s Slices[S, E]) alltoall(p *Port, parts []S, into *[]S) *collective {
	return s.collecting(s.dealing(p, "Alltoall", coll.Alltoallv, 0, parts), into)
}

// Alltoall sends parts[r] to rank r, and stores what each rank sent to this one in *into.
func (s Slices[S, E]) Alltoall(p *Port, parts []S, into *[]S) error {
	return p.run(s.alltoall(p, parts, into))
}

// Ialltoall is the nonblocking twin of Alltoall.
func (s Slices[S, E]) Ialltoall(p *Port, parts []S, into *[]S) *mpi.Request {
	return p.start(s.alltoall(p, parts, into))
}

func (s Slices[S, E]) reduceScatter(p *Port, parts []S, into *S, o mpi.Op) *collective {
	c := s.dealing(p, "ReduceScatter", coll.ReduceScatter, 0, parts)
	c.Op, c.SendCounts = internalOp(o), nil
	for i, part := range parts {
		if len(part) != len(parts[0]) {
			c.fail(fmt.Errorf("%w: part %d has %d elements, but part 0 has %d", mpi.ErrArgument, i, len(part), len(parts[0])))
		}
	}
	return s.receiving(c, into)
}

// ReduceScatter stores the combination of all ranks' parts[r] in rank r's *into. All parts have one length.
func (s Slices[S, E]) ReduceScatter(p *Port, parts []S, into *S, o mpi.Op) error {
	return p.run(s.reduceScatter(p, parts, into, o))
}

// IreduceScatter is the nonblocking twin of ReduceScatter.
func (s Slices[S, E]) IreduceScatter(p *Port, parts []S, into *S, o mpi.Op) *mpi.Request {
	return p.start(s.reduceScatter(p, parts, into, o))
}
