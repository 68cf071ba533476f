package value

import "github.com/mpivet/mpivet/analyzers/internal/ident"

// An Object is one allocation on one rank.
type Object struct {
	Self      Ref
	ID        uint64
	Val       Value
	Length    Value // of the array under a slice
	Serial    int
	Epoch     int // in which val was last journaled
	Source    Source
	Several   bool    // it stands for any of the arrays that a list holds
	Sliced    bool    // it is the array behind an unknown slice
	Unordered *Origin // set while its elements are in the order of a map
	Watchers  int     // while there are any, the interpreter reports each access to its host
}

// Source says how an object came to be.
type Source uint8

const (
	Made      Source = iota // by the program
	Allocated               // by mpi.Alloc
	Assumed                 // behind an unknown pointer
	Merged                  // to stand for several arrays
)

// A Ref is the address of an object, or of a field or element inside one.
type Ref struct {
	Obj    *Object
	Parent *Ref
	Index  Value
	IsElem bool
	Via    *Slice // the slice that was indexed, if any
}

// A Slice is a window on an array.
type Slice struct {
	Array                    *Ref
	Offset, Length, Capacity Value
	// Row is the identity of a rank's own index by which it has been picked from a list of slices that are not kept apart, or 0.
	Row uint64
}

func (r *Ref) Hash() uint64 {
	if r.Parent == nil {
		return r.Obj.ID
	}
	return ident.Mix(r.Parent.Hash(), r.Index.Hash())
}

// InList reports whether r is an element of an array, or lies in one.
func (r *Ref) InList() bool { return r.IsElem || r.Parent != nil && r.Parent.InList() }

func (r *Ref) Value() Value { return Value{Kind: KindRef, P: r} }

func (r *Ref) Field(i int) *Ref { return &Ref{Obj: r.Obj, Parent: r, Index: Int(int64(i))} }

func (s *Slice) Value() Value { return Value{Kind: KindSlice, P: s} }

func (s *Slice) At(i Value) *Ref {
	return &Ref{Obj: s.Array.Obj, Parent: s.Array, Index: Add(s.Offset, i), IsElem: true, Via: s}
}

// Whole reports whether s shows all of its object.
func (s *Slice) Whole() bool {
	return s.Array.Parent == nil && s.Offset.IsZero() && Same(s.Length, s.Array.Obj.Length)
}

// Window returns the part of s from one index up to another.
func (s *Slice) Window(from, to Value) *Slice {
	return &Slice{Array: s.Array, Offset: Add(s.Offset, from), Length: Sub(to, from), Capacity: Sub(s.Capacity, from), Row: s.Row}
}
