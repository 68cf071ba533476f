// Package scope holds what the wrappers written by mpigen share. Programs have
// no need to call it.
//
// A [Scope] is a duplicate of its parent communicator, so its traffic can match
// no other. A field's index is its tag, and its name is part of the signature
// of its collectives. A keyed field has a duplicate of its own, on which the
// key is the tag.
//
// Wrappers hand flat values and slices straight to package mpi. [Slices] adds
// the collectives that move one slice for each rank, and [Coded] moves every
// other type as one message of bytes.
package scope

import (
	"context"
	"errors"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Scope is one instance of a declaration. As with a nil communicator,
// operations on a nil Scope fail with mpi.ErrArgument.
type Scope struct {
	decl   *Declaration
	comm   *mpi.Comm
	fields []Port
}

// New makes a scope on the ranks of parent, after checking that all of them
// have the same declaration. It is collective.
func New(parent *mpi.Comm, decl *Declaration) (*Scope, error) {
	name := decl.constructor() + "()"
	comm, err := parent.Named(name).Dup()
	if err != nil {
		return nil, err
	}
	if err := decl.check(comm.Named(name)); err != nil {
		return nil, errors.Join(err, comm.Free())
	}
	return open(comm, decl)
}

// open makes a scope that owns comm.
func open(comm *mpi.Comm, decl *Declaration) (*Scope, error) {
	s := &Scope{decl: decl, comm: comm.Named(decl.Name)}
	for _, field := range decl.Fields {
		c := s.comm
		if field.Keyed {
			var err error
			// Deadlock reports know a keyed field by a communicator made in its name.
			if c, err = c.Named(decl.Name + "." + field.Name).Dup(); err != nil {
				return nil, errors.Join(err, s.Free())
			}
		}
		s.fields = append(s.fields, Port{c.Named(decl.Name + "." + field.Name), decl.Name, field.Name})
	}
	return s, nil
}

// Comm returns the communicator of the scope as a whole.
func (s *Scope) Comm() *mpi.Comm {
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
	comm, err := s.Comm().Dup()
	if err != nil {
		return nil, err
	}
	return open(comm, s.decl)
}

// Split is mpi.Comm.Split for a scope.
func (s *Scope) Split(color, key int) (*Scope, error) {
	comm, err := s.Comm().Split(color, key)
	if comm == nil {
		return nil, err
	}
	return open(comm, s.decl)
}

// WithContext is mpi.Comm.WithContext for a scope.
func (s *Scope) WithContext(ctx context.Context) *Scope {
	if s == nil {
		return nil
	}
	view := &Scope{decl: s.decl, comm: s.comm.WithContext(ctx), fields: slices.Clone(s.fields)}
	for i, c := range s.fields {
		view.fields[i].Comm = c.WithContext(ctx)
	}
	return view
}

// Free is mpi.Comm.Free for a scope.
func (s *Scope) Free() error {
	if s == nil {
		return nil
	}
	err := s.comm.Free()
	for i, c := range s.fields {
		if s.decl.Fields[i].Keyed {
			err = errors.Join(err, c.Free())
		}
	}
	return err
}
