// Package code is the compact form of a package's functions that replay runs
// and that facts carry from a package to its importers.
//
// It is honnef's IR with what replay needs worked out in advance: values are
// numbered registers, phis are arguments of edges, every function has one exit,
// and the blocks of a loop lie together in an order in which every edge but a
// loop's back edge goes forward.
package code

import (
	"go/token"
	"math"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
)

// A Package is the code of one Go package.
type Package struct {
	Path    string
	Imports []string // those that have code too
	Files   []string // base names
	Funcs   []*Func
	Types   []TypeDef // index 0 is no type
	// Mutable names the package's variables, and fields as Type.index, that
	// something other than their initializer or constructor may change.
	Mutable []string
	// Preset names the variables that the compiler or the linker may fill: by go:embed, or by -X.
	Preset []string

	types []*Type
}

// A Func is a function, a method or a function literal.
type Func struct {
	Name     string      // qualified, as in path.Type.Method or path.Func$1
	Label    string      // for messages
	Wraps    *calls.Call // set, with no Blocks, on a generated wrapper
	PtrRecv  bool
	Exits    bool // always ends the process
	OnFloats bool // its results are floats, or arrays and structs of them
	Recovers bool // it calls recover
	// Closed says that when all ranks call it, it finishes what it starts and changes nothing
	// that its caller can see, or else is Faulty: a mistake in it has been reported.
	Closed, Faulty bool
	// NamedResults are the variables whose values it returns after a recovered panic.
	NamedResults []Operand
	Pos          Pos
	// Registers hold the parameters, then the free variables, then the rest.
	Params, FreeVars, Regs int
	Consts                 []Const
	Blocks                 []Block   // the first is the entry, the last the exit
	Loops                  []Loop    // index 0 is no loop
	Carried                []Carried // registers that outlive the loop that sets them

	// Linking sets these.
	Pkg *Package
	ID  uint64

	setters []setter // by register, once they have been asked for
}

// An Operand is a register if it is not negative, and otherwise Consts[^operand].
type Operand = int32

// None is an absent operand, or the destination of an instruction with no result.
const None Operand = math.MinInt32

// A Block is a basic block. With two successors it takes the first if Cond is
// true; with none it ends the process, unless it is the exit.
type Block struct {
	Phis   []Operand // the exit's phis are the results
	Instrs []Instr
	Cond   Operand
	Succs  []Edge
	Pos    Pos   // of the condition
	Loop   int32 // the innermost loop
	Idom   int32
	// Join is where the two ways of a branch meet again, leaving out paths that fail.
	Join int32
	Fate Fate
	// ErrSucc is 1 plus the successor on which an error that Cond tests is not nil, or 0.
	ErrSucc int8
}

// An Edge leads to a block and gives its phis their values.
type Edge struct {
	To   int32
	Args []Operand
}

// Fate says how all paths from a block end.
type Fate uint8

const (
	GoesOn Fate = iota
	ReturnsError
	EndsProcess
)

// MaxLoopDepth is the deepest nesting of loops in a function that has code.
const MaxLoopDepth = 62

// A Loop is the blocks from Header to End, both included.
type Loop struct {
	Header, End, Parent, Depth int32
	Numeric                    bool // computes with floats and builds no structure
	Structural                 bool // makes structs, slices or closures, as set-up code does
	Builds                     bool // has an instruction that does
	Yields                     bool // sets a register, not of floats, that is used after it
	Counter                    *Counter
}

// Contains reports whether the block is in the loop.
func (l *Loop) Contains(block int32) bool { return l.Header <= block && block <= l.End }

// A Counter says that a loop's header has a phi that each trip raises by Step
// (lowers, if Down), and that a trip runs only if phi+Lead compares to Bound by Test.
type Counter struct {
	Phi         int
	Step, Bound Operand
	Down        bool
	Lead        int64
	Test        token.Token
	Fatal       bool  // the program fails if the loop gets as far as its bound
	Most        int64 // the bound, if it counts up to one that the source fixes
}

// Carried is a register and the block that sets it.
type Carried struct{ Reg, Block int32 }

// A Pos is a place in a package's source. Line is 0 in synthetic code.
type Pos struct {
	File, Line, Col int32

	start, end token.Pos // only in the package being analyzed
}

// NewPos returns a position in the package being analyzed.
func NewPos(file, line, col int, start, end token.Pos) Pos {
	return Pos{int32(file), int32(line), int32(col), start, end}
}

// Range returns the position's extent, which is invalid in an imported package.
func (p Pos) Range() (start, end token.Pos) { return p.start, p.end }

// A Const is an operand that needs no instruction.
type Const struct {
	Kind     ConstKind
	Int      int64 // a bool is 0 or 1
	Float    float64
	Text     string // the string, or the name of the function or variable
	TypeArgs []int32
	Nested   bool // a function literal, which shares the type arguments of its parent
	IsError  bool // a variable of type error
	Elems    []Operand
}

// ConstKind says which fields of a Const count.
type ConstKind uint8

const (
	ConstZero ConstKind = iota
	ConstInt
	ConstFloat
	ConstString
	ConstOpaque // a complex number, named by Text
	ConstFunc
	ConstGlobal
	ConstStruct
	ConstArray
)
