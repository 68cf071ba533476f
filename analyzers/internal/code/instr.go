package code

import "go/token"

// An Instr is one instruction. The comments on Op say what its fields hold.
type Instr struct {
	Op    Op
	Num   Num
	Flags Flag
	Tok   token.Token
	Dst   Operand
	Args  []Operand
	N     int64
	Types []int32
	Name  string
	// Results has one letter of the Result constants for each result of a call,
	// or each case of a TypeSwitch.
	Results string
	Pos     Pos
}

// Builds reports whether the instruction adds to a list of integers or to a map, as the set-up of a partition does.
func (in *Instr) Builds() bool {
	return in.Op == MapUpdate || in.Op == Builtin && in.Name == "append" && in.Num == Int64
}

// Op is an instruction's operation.
type Op uint8

const (
	Opaque      Op = iota // some function of Args
	Move                  // Args[0]
	New                   // a zeroed variable
	Load                  // *Args[0], a Num
	Store                 // *Args[0] = Args[1]
	Binary                // Args[0] Tok Args[1], on Num
	Unary                 // Tok Args[0], on Num
	Convert               // Args[0], whose Num is N, as a Num, or as Types[0] if that is a type parameter
	Bytes                 // the string Args[0] as a slice
	Struct                // a struct of Args
	Array                 // an array of Args
	Field                 // field, or element of a tuple, N of Args[0]
	FieldAddr             // &Args[0].N
	Index                 // Args[0][Args[1]], of an array
	IndexAddr             // &Args[0][Args[1]]; N is the length of an array, or -1
	Slice                 // Args[0][Args[1]:Args[2]:Args[3]]; N as for IndexAddr
	ArrayOf               // the array under the slice Args[0], as a pointer
	Elements              // the first N of a slice, as an array
	MakeSlice             // of length Args[0] and capacity Args[1]
	MakeMap               //
	MakeChan              // of capacity Args[0]
	MakeClosure           // the function Args[0] with the bindings Args[1:]
	MakeIface             // Args[0] with its type Types[0]
	TypeAssert            // Args[0].(Types[0])
	TypeSwitch            // the index in Types of Args[0]'s type, then its value for each case
	MapLookup             // Args[0][Args[1]]
	MapUpdate             // Args[0][Args[1]] = Args[2]
	Range                 // an iterator over Args[0], a map unless Num is String
	Next                  // ok, key and value from the iterator Args[0]
	ChanSend              // Args[0] <- Args[1]
	ChanRecv              // <-Args[0]
	Select                // Args holds a channel and a value to send, or None, for each case
	Call                  // Args[0](Args[1:]), or the method Name of the interface Args[0]
	Builtin               // Name(Args), on Num; of append, that is the element's
	RunDefers             //
)

// Flag holds an instruction's properties.
type Flag uint16

const (
	CommaOk       Flag = 1 << iota
	Deferred           // a Call or Builtin in a defer statement, onto the stack in register N or None
	Spawned            // a Call or Builtin in a go statement
	Blocking           // a Select with no default
	ErrorReturns       // if the call fails, so does its caller
	ErrorExits         // if the call fails, the process ends
	ErrorExpected      // the code takes the call's error apart, as a test of errors does
	Uniform            // under //mpivet:uniform
	ResultDropped      // a Call whose first result of several is discarded
	OnlyLoaded         // an address that only the next instruction, a Load, uses
	OnRecords          // the len of a slice of structs or numbers
	OnFloats           // a Store, copy or clear of nothing but floats
	HasDefault         // a TypeSwitch
)

// The letters of Instr.Results.
const (
	ResultError   = 'e'
	ResultBool    = 'b'
	ResultScalar  = 'n' // a number or a string
	ResultStatus  = 's'
	ResultRequest = 'r'
	ResultOther   = 'x'
	ResultBoxed   = 'i' // in a TypeSwitch, a case whose variable stays an interface
)

// Num is what arithmetic needs to know of a type.
type Num uint8

const (
	Other Num = iota // not a basic type; a type parameter goes by its values
	Bool
	String
	Float32
	Float64
	Complex
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
)

// IsFloat reports whether n is a real floating-point type.
func (n Num) IsFloat() bool { return n == Float32 || n == Float64 }

// IsInt reports whether n is an integer type.
func (n Num) IsInt() bool { return n >= Int8 }

// Wrap reduces x to the range of the integer type n.
func (n Num) Wrap(x int64) int64 {
	switch n {
	case Int8:
		return int64(int8(x))
	case Int16:
		return int64(int16(x))
	case Int32:
		return int64(int32(x))
	case Uint8:
		return int64(uint8(x))
	case Uint16:
		return int64(uint16(x))
	case Uint32:
		return int64(uint32(x))
	}
	return x
}

// Callee returns the name of the function that an instruction calls, or "" unless the source fixes one.
func (fn *Func) Callee(in *Instr) string {
	if in.Op != Call || in.Name != "" || in.Args[0] >= 0 {
		return ""
	}
	return fn.Consts[^in.Args[0]].Text
}
