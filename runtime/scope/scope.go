// Package scope holds what the wrappers written by mpigen share. Programs have
// no need to call it. Users keep those wrappers in their trees, so whatever
// a released mpigen has called here stays as it is.
//
// A [Scope] is a duplicate of its parent communicator, so its traffic can match
// no other. A field's index is its tag, and its name is part of the signature
// of its collectives. A keyed field has a duplicate of its own, on which the
// key is the tag, and so do the program's plain calls.
//
// Wrappers hand flat values and slices straight to package mpi. [Slices] adds
// the collectives that move one slice for each rank, [Matrices] the built-in ops
// on gonum's types, and [Coded] moves every other type as one message of bytes.
package scope

import (
	"context"
	"errors"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Scope is one instance of a declaration. As with a nil communicator,
// operations on a nil Scope fail with mpi.ErrArgument.
type Scope struct {
	decl   *Declaration
	comm   *mpi.Comm // of the fields that are not keyed
	plain  *mpi.Comm
	keyed  engine.Span // the contexts of the others
	fields []Port
}

// New makes a scope on the ranks of parent, after checking that all of them
// have the same declaration. It is collective.
func New(parent *mpi.Comm, decl *Declaration) (*Scope, error) {
	constructor := decl.wrapper(decl.constructor() + "()")
	c, err := wrapped(parent, constructor).Dup()
	if err != nil {
		return nil, err
	}
	if err := decl.check(wrapped(c, constructor)); err != nil {
		return nil, errors.Join(err, c.Free())
	}
	return open(c, decl)
}

func wrapped(c *mpi.Comm, w site.Wrapper) *mpi.Comm { return (*mpi.Comm)((*comm.Comm)(c).WrappedBy(w)) }

// open makes a scope that owns c. Reports know each duplicate by the wrapper that made it.
func open(c *mpi.Comm, decl *Declaration) (_ *Scope, err error) {
	s := &Scope{decl: decl, comm: wrapped(c, decl.wrapper(decl.Name))}
	if s.plain, err = c.Named(decl.Name + ".Comm()").Dup(); err != nil {
		return nil, errors.Join(err, s.Free())
	}
	for i := range decl.Fields {
		field, own := &decl.Fields[i], c
		w := site.Named(decl.Name+"."+field.Name).Carrying(field.typeName(), field.Keyed)
		if field.Keyed {
			if own, err = wrapped(c, w).Dup(); err != nil {
				return nil, errors.Join(err, s.Free())
			}
			s.keyed = append(s.keyed, (*comm.Comm)(own).ID())
		}
		s.fields = append(s.fields, Port{wrapped(own, w), field, w})
	}
	return s, nil
}

// Comm returns a communicator of the scope's ranks, on which no call matches a field's traffic.
func (s *Scope) Comm() *mpi.Comm {
	if s == nil {
		return nil
	}
	return s.plain
}

// whole returns the communicator for calls that belong to no field.
func (s *Scope) whole() *mpi.Comm {
	if s == nil {
		return noPort.Comm
	}
	return s.comm
}

// Field returns the communicator of the field with the given index.
func (s *Scope) Field(index int) *Port {
	if s == nil {
		return noPort
	}
	return &s.fields[index]
}

// Dup is mpi.Comm.Dup for a scope.
func (s *Scope) Dup() (*Scope, error) {
	c, err := s.whole().Dup()
	if err != nil {
		return nil, err
	}
	return open(c, s.decl)
}

// Split is mpi.Comm.Split for a scope.
func (s *Scope) Split(color, key int) (*Scope, error) {
	c, err := s.whole().Split(color, key)
	if c == nil {
		return nil, err
	}
	return open(c, s.decl)
}

// WithContext is mpi.Comm.WithContext for a scope.
func (s *Scope) WithContext(ctx context.Context) *Scope {
	if s == nil {
		return nil
	}
	view := *s
	view.comm, view.plain, view.fields = s.comm.WithContext(ctx), s.plain.WithContext(ctx), slices.Clone(s.fields)
	for i, c := range s.fields {
		view.fields[i].Comm = c.WithContext(ctx)
	}
	return &view
}

// Free is mpi.Comm.Free for a scope.
func (s *Scope) Free() error {
	if s == nil {
		return nil
	}
	err := errors.Join(s.comm.Free(), s.plain.Named(s.decl.Name).Free())
	for _, p := range s.fields {
		if p.field.Keyed {
			err = errors.Join(err, p.Free())
		}
	}
	return err
}
