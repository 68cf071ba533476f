package replay

import (
	"math"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/code"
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

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// callStandard stands in for a function of the standard library, which keeps no
// arguments and writes to few.
func (t *thread) callStandard(c *invocation) value {
	receiver, name, isMethod := strings.Cut(c.short, ".")
	if !isMethod {
		name = receiver
	}
	inputs := c.args
	if strings.HasPrefix(name, "Unmarshal") && !isMethod || name == "Decode" && isMethod {
		inputs = inputs[:1] // what the target held does not count
	}
	sum := t.digest(hashText(c.name), inputs...).decode()
	if len(t.pending) > 0 {
		t.loseTrack(tuple(c.args...)) // it may be a container
	}
	what := differs(c.pkg, c.short)
	if what != "" {
		sum = derive(saltPart, t.differing(what), sum)
		sum.marks &^= decoded | travelled
	} else if sum.why != nil && c.pkg == "reflect" || sum.why != nil && slices.ContainsFunc(inputs, t.isMixed) {
		sum.marks |= murky
	}
	if t.declaredUniform() && sum.why != nil {
		sum = unknown(t.frame.site())
	}
	writes := slices.ContainsFunc(writers, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) &&
		c.pkg != "strings" && c.pkg != "bytes" || name == "Read"
	for i, arg := range c.args {
		switch {
		case i == 0 && isMethod && stateful[c.pkg] && c.pkg != "os":
			t.overwrite(arg, sum.because(t.frame.onlySomeRanks()), true)
		case writes && !(i == 0 && strings.HasPrefix(name, "Unmarshal")):
			t.overwrite(arg, sum, false)
		case c.pkg != "reflect" && c.pkg != "runtime":
			t.readAll(arg)
		}
	}
	t.mayCall(c.args, sum)
	result := t.unknownResults(c, sum, false)
	if strings.HasPrefix(name, "New") && c.results == string(code.ResultOther) {
		result.marks |= nonNil
	}
	if what != "" && result.why != nil && strings.HasPrefix(c.pkg, "math/rand") {
		return t.random(c, result)
	}
	return result
}

// isMixed reports whether v is, or holds, a struct or a map, of which a function may use only the uniform parts.
func (t *thread) isMixed(v value) bool {
	switch p := v.unboxed().p.(type) {
	case *slice:
		all := t.content(p)
		return slices.ContainsFunc(append(slices.Clip(all.partList()), all.rest()), t.isMixed)
	case *ref:
		return p.obj.val.kind == kAggregate
	case *aggregate, *closure:
		return true
	}
	return false
}

// random says what is known of a random number: its range, and that it depends on nothing else.
func (t *thread) random(c *invocation, v value) value {
	switch {
	case c.short == "Float64" || c.short == "Float32":
		t.factAbout(v.with(natural)).high = int64(math.Float64bits(1)) - 1
	case strings.HasSuffix(strings.ToUpper(c.short), "N") && len(c.args) == 1 && c.args[0].kind == kInt:
		t.factAbout(v.with(natural)).high = max(0, c.args[0].n-1)
	default:
		return v
	}
	return v.with(input | natural)
}

// readAll reads the slices in v, as a function that takes it is likely to.
func (t *thread) readAll(v value) {
	if o := t.assumed[v.unboxed().hash()]; o != nil && v.unboxed().kind == kUnknown && o.sliced {
		t.access(region{at: &o.self}, reading)
	}
	s, ok := v.unboxed().p.(*slice)
	if !ok || len(t.pending) == 0 && s.array.obj.freed == nil && v.kind != kSlice {
		return
	}
	t.access(region{span: s}, reading)
	if all := s.array.obj.val; s.array.parent == nil && all.parts() <= 16 {
		for i := range all.parts() { // the arguments of a variadic function
			if box := all.part(i); box.kind == kIface && box.unboxed().kind == kSlice {
				t.access(region{span: t.slice(box.unboxed())}, reading)
			}
		}
	}
}

// overwritten returns what a decoder leaves of old. It may skip any field of a
// struct, and skips those that hold functions or the runtime's handles.
func (t *thread) overwritten(old, fresh value) value {
	a, ok := old.p.(*aggregate)
	if !ok || a.isArray || a.keys != nil {
		t.loseTrack(old)
		return fresh
	}
	out := &aggregate{rest: fresh}
	for i, field := range a.elems {
		switch {
		case field.kind == kHandle || field.kind == kFunc:
		case field.why != nil && fresh.why == nil:
			field = fresh.part(i).with(murky)
		default:
			field = t.overwritten(field, fresh.part(i))
		}
		out.elems = append(out.elems, field)
	}
	return value{kind: kAggregate, p: out}
}

// overwrite stores something that depends on by where v points. If always, v may be an unknown pointer.
func (t *thread) overwrite(v, by value, always bool) {
	switch v = v.unboxed(); {
	case v.kind == kRef || v.kind == kUnknown && (always || t.assumed[v.hash()] != nil):
		r := t.pointer(v)
		t.access(region{at: r}, writing)
		t.poke(r, t.overwritten(t.peek(r), derive(saltPointee, by)))
	case v.kind == kSlice:
		s := t.slice(v)
		if all := t.content(s); anyPart(all, func(v value) bool { return v.kind == kIface }) {
			for i := range all.parts() {
				t.overwrite(all.part(i), derive(uint64(i), by), false)
			}
			return
		}
		t.access(region{span: s}, writing)
		s.array.obj.unordered = nil
		if !t.holdsRefs(s) {
			t.fill(s, uniformArray(derive(saltPart, by)))
		}
	}
}

const ownClock = "each rank's own clock"

// differs returns what a function of the standard library depends on that is not
// the same on all ranks, or "".
func differs(pkg, name string) string {
	isMethod := strings.Contains(name, ".")
	switch pkg {
	case "time":
		if slices.Contains([]string{"Now", "Since", "Until", "After", "Tick", "NewTicker", "NewTimer"}, name) {
			return ownClock
		}
	case "math/rand", "math/rand/v2", "crypto/rand", "hash/maphash":
		if !isMethod && !strings.HasPrefix(name, "New") {
			return "each rank's own random numbers"
		}
	case "os", "io/ioutil", "os/exec", "os/user", "syscall":
		switch {
		case name == "Hostname" || strings.HasPrefix(name, "Getp") && name != "Getpagesize":
			return "the host or process"
		case !strings.HasPrefix(name, "Is") && name != "TempDir" && name != "Getwd" && name != "Executable":
			return "the file system, which ranks may see differently"
		}
	case "path/filepath":
		if name == "Glob" || strings.HasPrefix(name, "Walk") {
			return "the file system, which ranks may see differently"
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

// differing returns a new unknown that no other rank has, unless the user declares it uniform.
func (t *thread) differing(what string) value {
	site := t.frame.site()
	if t.declaredUniform() {
		return unknown(site)
	}
	t.counts[site]++
	v := unknown(mix(mix(site, uint64(t.id)), t.counts[site]))
	v.why = &origin{what: what, at: t.here(), outside: true}
	return v
}
