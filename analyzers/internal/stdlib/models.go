package stdlib

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// Find returns the model of a function outside the runtime, or nil.
func Find(pkg, name string) interp.Model {
	switch {
	case calls.Fatal(pkg + "." + name):
		return func(t *interp.Thread, _ *interp.Invocation) value.Value { t.Die(); return value.Value{} }
	case strings.HasPrefix(name, "_C") || strings.HasPrefix(name, "_cgo"):
		return cgoModel(name)
	}
	switch pkg {
	case "flag":
		return flagModel(name)
	case "sync", "sync/atomic", "golang.org/x/sync/errgroup":
		return syncModel(pkg, name)
	case "slices", "sort", "maps", "strings", "bytes", "cmp", "iter":
		for _, find := range []func(string) interp.Model{sortModel, iteratorModel, sliceModel, searchModel, textModel} {
			if m := find(pkg + "." + name); m != nil {
				return m
			}
		}
	case "math", "math/bits":
		return mathModel(name)
	case "fmt", "log", "log/slog", "testing":
		return printModel(name)
	}
	return otherModel(pkg + "." + name)
}

func nothing(*interp.Thread, *interp.Invocation) value.Value { return value.Value{} }

func otherModel(name string) interp.Model {
	switch name {
	case "os.Exit":
		return func(t *interp.Thread, c *interp.Invocation) value.Value { t.Exit(c.Args[0]); return value.Value{} }
	case "runtime.Goexit":
		return func(t *interp.Thread, _ *interp.Invocation) value.Value { t.EndRun(); return value.Value{} }
	case "os.Getenv", "os.LookupEnv":
		return getenv
	case "errors.New":
		return func(t *interp.Thread, c *interp.Invocation) value.Value { return t.NewError(c.Args[0]) }
	case "errors.Join":
		return joinErrors
	case "errors.Is":
		return func(t *interp.Thread, c *interp.Invocation) value.Value { return errorIs(c.Args[0], c.Args[1]) }
	case "errors.As", "errors.AsType", "os.IsNotExist", "os.IsExist":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			if c.Args[0].IsZero() {
				return value.Value{}
			}
			v := callStandard(t, c)
			if c.Results == string(code.ResultBool) {
				return value.And(value.Not(value.Equal(c.Args[0], value.Value{})), v)
			}
			return v
		}
	case "strconv.Itoa":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			if n := c.Args[0]; n.Kind == value.KindInt {
				return value.Text(strconv.FormatInt(n.N, 10)).From(n)
			}
			return callStandard(t, c)
		}
	case "strconv.Atoi", "strconv.ParseInt", "strconv.ParseBool", "strconv.ParseFloat":
		return parseNumber
	case "time.Sleep", "runtime.Gosched":
		return sleep
	case "time.AfterFunc", "context.AfterFunc":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			t.MayCall(c.Args, t.Differing(value.OwnClock))
			return value.Unknown(t.Frame.Moment())
		}
	case "context.Background", "context.TODO":
		return func(*interp.Thread, *interp.Invocation) value.Value { return value.Background }
	case "context.WithValue":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return value.Handle(t.Frame.Moment(), &valueContext{c.Args[0], c.Args[1], c.Args[2]})
		}
	case "context.WithTimeout", "context.WithDeadline", "os/signal.NotifyContext":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			ctx := t.Differing("when each rank's own context ends").With(value.NonNil)
			if limit := c.Args[1]; name == "context.WithTimeout" && ctx.Why != nil && limit.Kind == value.KindInt && value.Same(c.Args[0], value.Background) {
				ctx.Why.Source = time.Duration(limit.N)
			}
			return value.Tuple(ctx, t.Native(nothing))
		}
	case "os/signal.Notify":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			interp.Notify(t.Settle(c.Args[0]))
			return value.Value{}
		}
	case "syscall.Munmap", "golang.org/x/sys/unix.Munmap":
		return releaseModel("unmapped")
	case "syscall.Mmap", "golang.org/x/sys/unix.Mmap":
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return c.First(t.NewSlice(t.Frame.Moment(), t.Differing("mapped memory"), c.Args[2], c.Args[2]).Value())
		}
	}
	return nil
}

// A valueContext is what context.WithValue returns. Programs pass communicators in them.
type valueContext struct{ parent, key, val value.Value }

func (ctx *valueContext) Held() []value.Value { return []value.Value{ctx.val, ctx.parent} }

func (ctx *valueContext) CallMethod(t *interp.Thread, method string, c *interp.Invocation) value.Value {
	if method == "Value" && value.Same(c.Args[0], ctx.key) {
		return ctx.val
	}
	return t.CallMethod(ctx.parent, method, c)
}

func releaseModel(how string) interp.Model {
	return func(t *interp.Thread, c *interp.Invocation) value.Value {
		t.Release(c.Args[len(c.Args)-1], how)
		return value.Value{}
	}
}

// A cHandle is something of the runtime's that decides what a call of C does when it is an argument.
type cHandle interface {
	CallC(t *interp.Thread, c *interp.Invocation, function string, handle value.Value) value.Value
}

// cgoModel stands in for the functions that cgo adds to a package.
func cgoModel(name string) interp.Model {
	switch {
	case name == "_Cfunc_free":
		return releaseModel("freed")
	case strings.HasSuffix(strings.ToLower(name), "alloc"):
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			return c.First(value.Unknown(t.Frame.Moment()).With(value.NonNil))
		}
	case strings.Contains(name, "func_"):
		return func(t *interp.Thread, c *interp.Invocation) value.Value {
			for _, arg := range c.Args {
				if h, ok := arg.P.(cHandle); ok {
					_, function, _ := strings.Cut(name, "func_")
					return h.CallC(t, c, function, arg)
				}
			}
			return t.CallOpaque(c, c.Args, ident.Text(name))
		}
	}
	return nothing
}

func getenv(t *interp.Thread, c *interp.Invocation) value.Value {
	v := value.Derive(ident.Text("os.Getenv"), c.Args[0]).With(value.Input)
	if isPerRank(c.Args[0].Text()) {
		v = t.Differing("a variable that launchers set for each rank")
	}
	return c.Shape(func(_ byte, i int) value.Value { return value.Derive(uint64(i), v).With(v.Marks & value.Input) })
}

// isPerRank reports whether launchers give each rank its own value of a variable. A program's
// own, such as PAGERANK_TOL or NMF_RANK, is a setting.
func isPerRank(name string) bool {
	first, _, _ := strings.Cut(name, "_")
	last := name[strings.LastIndexByte(name, '_')+1:]
	launchers := []string{last, "LOCAL", "MPI", "MPIVET", "OMPI", "PMI", "PMIX", "SLURM", "MV2", "PALS", "FLUX"}
	return slices.Contains(launchers, first) && slices.Contains([]string{"RANK", "RANKID", "LOCALRANKID", "PROCID", "LOCALID", "NODEID", "HOSTNAME"}, last)
}

func parseNumber(t *interp.Thread, c *interp.Invocation) value.Value {
	s := c.Args[0]
	if s.HasInput() {
		s.Marks |= value.Input
	}
	if n, err := strconv.ParseInt(s.Text(), 10, 64); err == nil && c.Short == "Atoi" {
		v := value.Int(n).From(s)
		if s.Is(value.FromSetting) && !s.Is(value.FromRank) { // part of a default
			v = t.FlagValue("Int", ident.Mix(t.Here().Stack(), s.Hash()), value.Int(n))
		}
		return value.Tuple(v, value.Value{})
	}
	result := value.Tuple(value.Derive(ident.Text(c.Name), s).With(s.Marks&value.Input), value.Derive(value.SaltFound, s).With(s.Marks&value.Input))
	if s.Is(value.Input) {
		return succeeds(t, c, c.Short, result)
	}
	return result
}

var floatFuncs = map[string]func(float64) float64{
	"Abs": math.Abs, "Sqrt": math.Sqrt, "Cbrt": math.Cbrt, "Floor": math.Floor, "Ceil": math.Ceil,
	"Round": math.Round, "Trunc": math.Trunc, "Log": math.Log, "Log2": math.Log2, "Log10": math.Log10, "Exp2": math.Exp2,
	"Inf": func(sign float64) float64 { return math.Inf(int(sign)) },
}

var floatFuncs2 = map[string]func(x, y float64) float64{"Pow": math.Pow, "Mod": math.Mod}

var bitFuncs = map[string]func(uint) int{"Len": bits.Len, "OnesCount": bits.OnesCount, "TrailingZeros": bits.TrailingZeros}

// mathModel computes what grids and trees are laid out with.
func mathModel(name string) interp.Model {
	one, two, bit := floatFuncs[name], floatFuncs2[name], bitFuncs[name]
	return func(t *interp.Thread, c *interp.Invocation) value.Value {
		if len(c.Args) == 1 {
			c.Args[0] = t.Own(c.Args[0])
		}
		sum := value.Derive(ident.Text(name), c.Args...)
		known := !value.AnyPart(value.Tuple(c.Args...), func(v value.Value) bool { return !v.IsConstant() })
		switch {
		case name == "Max" || name == "Min":
			return value.Extreme(c.Args[0], c.Args[1], name == "Max")
		case (name == "IsNaN" || name == "IsInf") && !sum.IsOwn():
			return value.Bool(false) // always possible, where a guess would end the job or put all that follows in doubt
		case known && one != nil:
			return value.Float(one(c.Args[0].Float())).From(sum)
		case known && two != nil:
			return value.Float(two(c.Args[0].Float(), c.Args[1].Float())).From(sum)
		case known && bit != nil:
			return value.Int(int64(bit(uint(c.Args[0].N)))).From(sum)
		}
		return sum
	}
}
