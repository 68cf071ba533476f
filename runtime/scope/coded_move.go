package scope

import (
	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// carrying returns a collective that sends the values, and the parcel that holds them.
func (t Coded[T]) carrying(name string, kind coll.Kind, root int, values ...T) (*collective, *parcel) {
	out, err := t.encode(values...)
	return &collective{name: name, Signature: coll.Signature{Kind: kind, Root: root, Encoded: true, Fault: err}}, out
}

// dealing is carrying for one value for each rank.
func (t Coded[T]) dealing(p *Port, name string, kind coll.Kind, root int, parts []T) (*collective, *parcel) {
	c, out := t.carrying(name, kind, root, parts...)
	c.Send, c.SendCounts = out.Data, out.Counts
	if c.fail(p.checkParts(len(parts))); c.Fault != nil {
		c.Send, c.SendCounts = out.Data[:0], make([]int, p.size())
	}
	return c, out
}

// decodeAll returns the value of each rank.
func (t Coded[T]) decodeAll(in *parcel) ([]T, error) {
	defer recycle(in)
	values, data := make([]T, len(in.Counts)), in.Data
	for rank, n := range in.Counts {
		if err := t.Parse(data[:n], &values[rank]); err != nil {
			return nil, fromRank(err, rank)
		}
		data = data[n:]
	}
	return values, nil
}

// collecting makes c store each rank's value in *into.
func (t Coded[T]) collecting(c *collective, out *parcel, into *[]T) *collective {
	in := inbox(into)
	c.fail(required(into))
	c.Recv, c.finish = in, func() error {
		recycle(out)
		values, err := t.decodeAll(in)
		if err == nil {
			*into = values
		}
		return err
	}
	return c
}

func (t Coded[T]) bcast(p *Port, into *T, root int) *collective {
	if into != nil && p.is(root) {
		var v T
		err := p.readable(buffer.Variable(into))
		if err == nil {
			v = *into
		}
		c, out := t.carrying("Bcast", coll.Bcast, root, v)
		c.fail(err)
		c.Recv, c.finish = &out.Data, recycling(out)
		return c
	}
	c, in := t.carrying("Bcast", coll.Bcast, root)
	c.fail(required(into))
	in.Variable = buffer.Variable(into)
	c.Recv, c.finish = in, func() error { return t.deliver(in, root, into) }
	return c
}

// Bcast returns root's v.
func (t Coded[T]) Bcast(p *Port, v T, root int) (out T, err error) {
	if p.is(root) {
		out = v
	}
	err = t.BcastInto(p, &out, root)
	return out, err
}

// BcastInto copies root's *into to every other rank's.
func (t Coded[T]) BcastInto(p *Port, into *T, root int) error { return p.run(t.bcast(p, into, root)) }

// Ibcast is the nonblocking twin of BcastInto.
func (t Coded[T]) Ibcast(p *Port, into *T, root int) *mpi.Request {
	return p.start(t.bcast(p, into, root))
}

func (t Coded[T]) gather(p *Port, v T, into *[]T, root int) *collective {
	c, out := t.carrying("Gather", coll.Gatherv, root, v)
	if c.Send, c.finish = out.Data, recycling(out); !p.is(root) {
		return c
	}
	return t.collecting(c, out, into)
}

// Gather stores each rank's v in root's *into.
func (t Coded[T]) Gather(p *Port, v T, into *[]T, root int) error {
	return p.run(t.gather(p, v, into, root))
}

// Igather is the nonblocking twin of Gather.
func (t Coded[T]) Igather(p *Port, v T, into *[]T, root int) *mpi.Request {
	return p.start(t.gather(p, v, into, root))
}

func (t Coded[T]) allgather(v T, into *[]T) *collective {
	c, out := t.carrying("Allgather", coll.Allgatherv, 0, v)
	c.Send = out.Data
	return t.collecting(c, out, into)
}

// Allgather stores each rank's v in *into.
func (t Coded[T]) Allgather(p *Port, v T, into *[]T) error { return p.run(t.allgather(v, into)) }

// Iallgather is the nonblocking twin of Allgather.
func (t Coded[T]) Iallgather(p *Port, v T, into *[]T) *mpi.Request {
	return p.start(t.allgather(v, into))
}

func (t Coded[T]) scatter(p *Port, parts []T, into *T, root int) *collective {
	var (
		c   *collective
		out *parcel
	)
	if p.is(root) {
		c, out = t.dealing(p, "Scatter", coll.Scatterv, root, parts)
	} else {
		c, out = t.carrying("Scatter", coll.Scatterv, root)
	}
	in := inbox(into)
	c.fail(required(into))
	c.Recv, c.finish = in, func() error {
		recycle(out)
		return t.deliver(in, root, into)
	}
	return c
}

// Scatter stores this rank's one of root's parts in *into.
func (t Coded[T]) Scatter(p *Port, parts []T, into *T, root int) error {
	return p.run(t.scatter(p, parts, into, root))
}

// Iscatter is the nonblocking twin of Scatter.
func (t Coded[T]) Iscatter(p *Port, parts []T, into *T, root int) *mpi.Request {
	return p.start(t.scatter(p, parts, into, root))
}

func (t Coded[T]) alltoall(p *Port, parts []T, into *[]T) *collective {
	c, out := t.dealing(p, "Alltoall", coll.Alltoallv, 0, parts)
	return t.collecting(c, out, into)
}

// Alltoall sends parts[r] to rank r, and stores what each rank sent to this one in *into.
func (t Coded[T]) Alltoall(p *Port, parts []T, into *[]T) error {
	return p.run(t.alltoall(p, parts, into))
}

// Ialltoall is the nonblocking twin of Alltoall.
func (t Coded[T]) Ialltoall(p *Port, parts []T, into *[]T) *mpi.Request {
	return p.start(t.alltoall(p, parts, into))
}
