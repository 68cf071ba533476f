// Package calls is the one table of what the runtime's calls mean. Checks read
// it and never match names themselves.
package calls

import "strings"

// Runtime is the import path of the package that the table describes.
const Runtime = "github.com/mpivet/mpivet/runtime/mpi"

// Native is that of the package that hands communicators to C.
const Native = "github.com/mpivet/mpivet/runtime/native"

// Files is that of the package of parallel files.
const Files = Runtime + "file"

// Kind says what a call does.
type Kind uint8

const (
	Local Kind = iota // no effect that a check follows
	Main
	Init
	RunTest
	World
	Finalize
	Rank
	Size
	Abort
	View      // the same communicator under another handle
	PlainComm // a scope's Comm
	FreeComm
	Transfer // a send, a receive or both
	Probe
	Take    // a probe that sets the message aside
	Deliver // the receive of a message that was set aside
	Run     // of an exchange
	Wait
	Test
	Cancel
	WaitAll
	WaitAny
	Grid // computes with the ranks of a grid
	NewOp
	Alloc
	FreeMemory
	Select   // makes a view of a slice
	Describe // makes a transfer for an exchange
	FreeExchange
	Self
	Unfollowed // communicates in a way that replay does not model
	AtOffset   // a file's WriteAt or ReadAt
	DiscardFile
	WindowPart // a window's Local or Shared
	Access     // to a window, which is complete later
	Atomic     // an access that is complete at once
	Lock
	RLock
	Unlock
	Flush

	// The collectives.
	Dup
	Split
	SplitHost
	NewExchange
	Barrier
	Bcast
	Reduce
	Allreduce
	Scan
	Exscan
	ReduceScatter
	Gather
	Scatter
	Allgather
	Alltoall
	Agree
	CreateFile
	OpenFile
	WriteOrdered
	ReadOrdered
	WriteBlock
	ReadBlock
	CloseFile
	NewWindow
	Fence
	FreeWindow
	Handle
	CCall // a C function that is given what Handle returns
)

// Collective reports whether all ranks of a communicator must make the call.
func (k Kind) Collective() bool { return k >= Dup }

// OnFile reports whether the call is one of package mpifile's that replay follows.
func (k Kind) OnFile() bool {
	return k == AtOffset || k == DiscardFile || k >= CreateFile && k <= CloseFile
}

// Role says what an argument is for.
type Role uint8

const (
	Send Role = iota
	Recv
	Dest
	Source
	SendTag
	RecvTag
	Root
	Op
	SendCounts
	RecvCounts
	Color
	Order
	Label // what all ranks of a collective must pass alike
	numRoles
)

// String names the role of a buffer in a message.
func (r Role) String() string {
	if r == Recv {
		return "receive"
	}
	return "send"
}

// InResult stands for the argument of a call that returns what it receives.
const InResult = -1

// A Call describes one function of the runtime, or a generated wrapper of one.
type Call struct {
	Name        string // as users write it
	Kind        Kind
	Nonblocking bool
	Synchronous bool   // a send that never completes by buffering
	Uneven      bool   // a collective whose ranks' blocks may differ in length
	Typed       bool   // buffers are typed parameters rather than interfaces
	OnGrid      bool   // a Dup or Split that returns a Cart
	Field       string // the scope field of a generated wrapper
	Builtin     string // the op of a generated wrapper, if that is one of the runtime's
	Scope       *Scope // of a generated wrapper that concerns several fields; may be nil
	OpName      string // of the runtime's op that a generated wrapper applies, if it is one of those
	// Args gives each role's argument, or 0 if the call has none. Argument 0 is
	// the receiver, or the communicator of a plain function; one with neither starts at 1.
	Args [numRoles]int8
}

// Has reports whether the call takes an argument in the role.
func (c *Call) Has(r Role) bool { return c.Args[r] != 0 }

// Failing names the call that returns the errors in c's arguments.
func (c *Call) Failing() string {
	if c.Kind == Describe {
		return "NewExchange"
	}
	return c.Name
}

// Lookup returns the call with a qualified name such as Runtime+".Comm.Send", or nil.
func Lookup(qualified string) *Call { return table[qualified] }

// InRuntime reports whether the import path belongs to the runtime, whose code
// is described by the table rather than analyzed.
func InRuntime(path string) bool {
	return strings.HasPrefix(path, strings.TrimSuffix(Runtime, "mpi"))
}

// The runtime's constants. A test holds them to the runtime.
const (
	AnySource = -2
	AnyTag    = -3
	ProcNull  = -4
	Undefined = -5
	MaxTag    = 1<<31 - 1
)

// Fatal reports whether the function of the standard library with the qualified
// name ends the process, or the test, with a failure.
func Fatal(qualified string) bool {
	pkg, name, _ := strings.Cut(qualified, ".")
	name = name[strings.LastIndex(name, ".")+1:]
	switch pkg {
	case "log":
		return strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Panic")
	case "testing":
		return strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Skip") && name != "Skipped" || name == "FailNow"
	}
	return false
}

// Communicates reports whether the call involves other ranks, or completes one that does.
func (k Kind) Communicates() bool { return k >= Transfer && k <= WaitAny || k >= Unfollowed }
