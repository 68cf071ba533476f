package stdlib

import (
	"go/token"
	"math"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// standard holds the first elements of the standard library's import paths.
var standard = wordSet(`archive bufio bytes cmp compress container context crypto database debug embed encoding errors
	expvar flag fmt go hash html image index io iter log maps math mime net os path plugin reflect regexp runtime
	slices sort strconv strings structs sync syscall testing text time unicode unique unsafe weak`)

// stateful holds the packages whose methods change their receivers.
var stateful = wordSet(`bufio bytes container/heap container/list container/ring encoding/csv encoding/gob encoding/json
	hash math/big math/rand math/rand/v2 os strings sync text/scanner`)

// writers start the names of the standard library's functions that write through their arguments.
var writers = strings.Fields(`Unmarshal Decode Scan Sscan Fscan Read Put Sort Stable Slice Ints Float64s Strings
	Shuffle Reverse Delete Insert Compact Replace Copy Push Pop Init Fix Remove As`)

// parsers holds the packages, beside those under encoding, whose results are inputs if their arguments are.
var parsers = wordSet(`bufio bytes cmp embed fmt io io/fs io/ioutil net/url os path path/filepath regexp strconv strings text/scanner time`)

// textReaders start the names of the functions that parse their first argument. Text in the program stands for an input there.
var textReaders = strings.Fields(`NewReader Sscan Atoi ParseInt ParseUint`)

// computes holds the packages that turn no bytes back into values.
var computes = wordSet(`cmp container/heap errors maps math/cmplx math/rand math/rand/v2 slices sort`)

// readsFile reports whether the call reads a file. Ranks that name the same file get the same, as they do of their input deck.
func readsFile(c *interp.Invocation) bool {
	switch c.Pkg + "." + c.Short {
	case "os.Open", "os.ReadFile", "io/ioutil.ReadFile", "io/fs.ReadFile", "embed.FS.Open", "embed.FS.ReadFile":
		return true
	case "os.File.Read", "os.File.ReadAt", "os.File.Seek", "os.File.Close":
		return c.Args[0].Is(value.Input)
	}
	return false
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// callStandard stands in for a function of the standard library, which keeps no
// arguments and writes to few.
func callStandard(t *interp.Thread, c *interp.Invocation) value.Value {
	receiver, name, isMethod := strings.Cut(c.Short, ".")
	if !isMethod {
		name = receiver
	}
	inputs := c.Args
	if strings.HasPrefix(name, "Unmarshal") && !isMethod || name == "Decode" && isMethod {
		inputs = inputs[:1] // what the target held does not count
	} else if c.Pkg == "fmt" && strings.Contains(name, "scan") {
		inputs = inputs[:len(inputs)-1]
	}
	sum := t.Digest(ident.Text(c.Name), inputs...)
	if !computes[c.Pkg] {
		sum = sum.Decode()
	}
	if c.Pkg == "reflect" {
		noteReflection(t, c)
	}
	if decodeKnown(t, c, name, sum) {
		return value.Value{}
	}
	if t.Owes() {
		t.LoseTrack(value.Tuple(c.Args...)) // it may be a container
	}
	what := differs(c.Pkg, c.Short)
	if !parsers[c.Pkg] && !strings.HasPrefix(c.Pkg, "encoding/") && !isDecoder(c) {
		sum.Marks &^= value.Input
	} else if sum.Why == nil && (readsFile(c) || hasPrefix(name, textReaders) && len(inputs) > 0 && inputs[0].Kind == value.KindString) {
		what, sum.Marks = "", sum.Marks&^(value.Decoded|value.Travelled)|value.Input
	} else if readsFile(c) && sum.Is(value.Input) && !sum.Is(value.FromRank|value.Murky) {
		what = "" // only some ranks read it, but it is the same file
	}
	if what != "" {
		sum = value.Derive(value.SaltPart, t.Differing(what), sum)
		sum.Marks &^= value.Decoded | value.Travelled
	} else if sum.Why != nil && c.Pkg == "reflect" || sum.Why != nil && slices.ContainsFunc(inputs, func(v value.Value) bool { return isMixed(t, v, 0) }) {
		sum.Marks |= value.Mixed
	}
	if t.DeclaredUniform() && sum.Why != nil {
		sum = value.Unknown(t.Frame.Site())
	}
	writes := hasPrefix(name, writers) &&
		c.Pkg != "strings" && c.Pkg != "bytes" || name == "Read"
	for i, arg := range c.Args {
		switch {
		case i == 0 && isMethod && stateful[c.Pkg] && c.Pkg != "os":
			if !sum.Is(value.Input) { // a generator that only some ranks advance is out of step
				sum = sum.Because(t.Frame.OnlySomeRanks())
			}
			overwrite(t, arg, sum, true)
		case writes && !(i == 0 && strings.HasPrefix(name, "Unmarshal")):
			overwrite(t, arg, sum, false)
		case c.Pkg != "reflect" && c.Pkg != "runtime":
			readAll(t, arg)
		}
	}
	t.MayCall(c.Args, sum)
	result := t.UnknownResults(c, sum, false)
	noteEncoded(t, c, name, result)
	if readsFile(c) && what == "" && !isMethod {
		t.MayFailAlone(result.Part(1), fileSystem)
	}
	if sum.Is(value.Input) && what == "" {
		result = succeeds(t, c, name, result)
	}
	if strings.HasPrefix(name, "New") && c.Results == string(code.ResultOther) {
		result.Marks |= value.NonNil
	}
	if v, ok := draw(t, c, name, sum); ok {
		return v
	}
	if name == "Perm" {
		n := t.Number(c.Args[len(c.Args)-1])
		return t.NewSlice(t.Frame.Moment(), result, n, n).Value()
	}
	if what != "" && result.Why != nil && strings.HasPrefix(c.Pkg, "math/rand") {
		return random(t, c, result)
	}
	return result
}

// isMixed reports whether v is, or holds, a struct or a map, of which a function may use only the uniform parts.
func isMixed(t *interp.Thread, v value.Value, depth int) bool {
	const deepest = 3 // a list may hold itself
	switch p := v.Unboxed().P.(type) {
	case *value.Slice:
		all := t.Content(p)
		return depth == deepest || slices.ContainsFunc(append(slices.Clip(all.PartList()), all.Rest()), func(v value.Value) bool { return isMixed(t, v, depth+1) })
	case *value.Ref:
		return p.Obj.Val.Kind == value.KindAggregate
	case *value.Aggregate, *interp.Closure:
		return true
	}
	return false
}

// readAll reads the slices in v, as a function that takes it is likely to.
func readAll(t *interp.Thread, v value.Value) {
	if o := t.Assumed[v.Unboxed().Hash()]; o != nil && v.Unboxed().Kind == value.KindUnknown && o.Sliced {
		t.Access(value.Region{At: &o.Self}, interp.Reading)
	}
	s, ok := v.Unboxed().P.(*value.Slice)
	if !ok || !t.Owes() && s.Array.Obj.Watchers == 0 && v.Kind != value.KindSlice {
		return
	}
	t.Access(value.Region{Span: s}, interp.Reading)
	if all := s.Array.Obj.Val; s.Array.Parent == nil && all.Parts() <= 16 {
		for i := range all.Parts() { // the arguments of a variadic function
			if box := all.Part(i); box.Kind == value.KindIface && box.Unboxed().Kind == value.KindSlice {
				t.Access(value.Region{Span: t.Slice(box.Unboxed())}, interp.Reading)
			}
		}
	}
}

// overwritten returns what a decoder leaves of old. It may skip any field of a
// struct, and skips those that hold functions or the runtime's handles.
func overwritten(t *interp.Thread, old, fresh value.Value) value.Value {
	a, ok := old.P.(*value.Aggregate)
	if !ok || a.IsArray || a.Keys != nil {
		t.LoseTrack(old)
		if fresh.Is(value.Input) {
			t.NoteDefault(fresh, old)
		}
		return fresh
	}
	out := &value.Aggregate{Rest: fresh}
	for i, field := range a.Elems {
		switch {
		case isHandle(field):
		case field.Why != nil && fresh.Why == nil:
			field = fresh.Part(i).With(value.Murky)
		default:
			field = overwritten(t, field, fresh.Part(i))
		}
		out.Elems = append(out.Elems, field)
	}
	return value.Value{Kind: value.KindAggregate, P: out}
}

// overwrite stores something that depends on by where v points. If always, v may be an unknown pointer.
func overwrite(t *interp.Thread, v, by value.Value, always bool) {
	switch v = v.Unboxed(); {
	case v.Expr(token.IF) != nil && by.Is(value.Input): // a parser has picked the variable from a table
		overwrite(t, v.Expr(token.IF).Y, by, always)
		overwrite(t, v.Expr(token.IF).Z, value.Derive(value.SaltPart, by).With(value.Input), always)
	case v.Kind == value.KindRef || v.Kind == value.KindUnknown && (always || t.Assumed[v.Hash()] != nil):
		r := t.Pointer(v)
		t.Access(value.Region{At: r}, interp.Writing)
		t.Poke(r, overwritten(t, t.Peek(r), value.Derive(value.SaltPointee, by).With(by.Marks&value.Input)))
	case v.Kind == value.KindSlice:
		s := t.Slice(v)
		if all := t.Content(s); value.AnyPart(all, isBoxed) {
			for i := range all.Parts() {
				overwrite(t, all.Part(i), value.Derive(uint64(i), by).With(by.Marks&value.Input), false)
			}
			return
		}
		t.Access(value.Region{Span: s}, interp.Writing)
		s.Array.Obj.Unordered = nil
		if !t.HoldsRefs(s) {
			t.Fill(s, value.UniformArray(value.Derive(value.SaltPart, by).With(by.Marks&value.Input)))
		}
	}
}

// isBoxed reports whether v, or a case of it, is an interface.
func isBoxed(v value.Value) bool {
	e := v.Expr(token.IF)
	return v.Kind == value.KindIface || e != nil && (isBoxed(e.Y) || isBoxed(e.Z))
}

// sameEverywhere start the names of the functions of package os that give all ranks of a job the same.
var sameEverywhere = strings.Fields(`Is TempDir Getwd Executable Expand Environ Getpagesize Getuid Geteuid Getgid User Setenv Unsetenv NewSyscallError`)

const fileSystem = "the file system, which ranks may see differently"

// differs returns what a function of the standard library depends on that is not
// the same on all ranks, or "".
func differs(pkg, name string) string {
	isMethod := strings.Contains(name, ".")
	switch pkg {
	case "time":
		if slices.Contains([]string{"Now", "Since", "Until", "After", "Tick", "NewTicker", "NewTimer"}, name) {
			return value.OwnClock
		}
	case "math/rand", "math/rand/v2", "crypto/rand", "hash/maphash":
		if !isMethod && !strings.HasPrefix(name, "New") {
			return "each rank's own random numbers"
		}
	case "os", "io/ioutil", "os/exec", "os/user", "syscall":
		switch {
		case name == "Hostname" || strings.HasPrefix(name, "Getp") && name != "Getpagesize":
			return "the host or process"
		case !hasPrefix(name, sameEverywhere):
			return fileSystem
		}
	case "path/filepath":
		if name == "Glob" || strings.HasPrefix(name, "Walk") {
			return fileSystem
		}
	case "net", "net/http":
		return "the network"
	case "runtime":
		if name == "NumCPU" || name == "NumGoroutine" || name == "ReadMemStats" || name == "GOMAXPROCS" {
			return "the host or process"
		}
	case "fmt":
		if strings.HasPrefix(name, "Scan") {
			return "standard input, which only rank 0 gets"
		}
	}
	return ""
}

// Foreign stands in for a function with neither code nor a model.
func Foreign(t *interp.Thread, c *interp.Invocation) value.Value {
	first, _, _ := strings.Cut(c.Pkg, "/")
	switch {
	case calls.InRuntime(c.Pkg):
	case t.Program.Communicates(c.Pkg) && t.Program.Package(c.Pkg) == nil:
		t.LimitHit(t.Here(), "facts do not reach as far as "+c.Pkg)
		t.GoBlind()
	case standard[first], isDecoder(c):
		return callStandard(t, c)
	case strings.HasPrefix(c.Pkg, gonum):
		return callGonum(t, c)
	}
	return t.CallOpaque(c, c.Args, ident.Text(c.Name))
}

// Variable returns what a variable of the standard library holds, given an unknown for it.
func Variable(t *interp.Thread, name string, v value.Value) value.Value {
	switch name {
	case "os.Args":
		v.Marks = value.Input
		count := t.FactAbout(t.Behind(v).Length)
		count.Confine(1, math.MaxInt64)
	case "os.Stdin":
		v = t.Differing("standard input, which only rank 0 gets").With(value.NonNil)
	case "os.Stdout", "os.Stderr", "io.Discard", "io/ioutil.Discard", "log/slog.DiscardHandler":
		v.Marks = value.NonNil
	}
	return v
}

// isDecoder reports whether the call has the form of json.Unmarshal, as those of the libraries for YAML and TOML do.
func isDecoder(c *interp.Invocation) bool {
	return strings.HasPrefix(c.Short, "Unmarshal") && len(c.Args) == 2
}
