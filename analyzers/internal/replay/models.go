package replay

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
)

// findModel returns the model of a function outside the runtime, or nil.
func findModel(pkg, name string) model {
	switch {
	case calls.Fatal(pkg + "." + name):
		return func(t *thread, _ *invocation) value { t.die(); return value{} }
	case strings.HasPrefix(name, "_C") || strings.HasPrefix(name, "_cgo"):
		return cgoModel(name)
	}
	switch pkg {
	case "flag":
		return flagModel(name)
	case "sync", "sync/atomic", "golang.org/x/sync/errgroup":
		return syncModel(pkg, name)
	case "slices", "sort", "maps", "strings", "bytes", "cmp":
		for _, find := range []func(string) model{sortModel, iteratorModel, sliceModel} {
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

func nothing(*thread, *invocation) value { return value{} }

func otherModel(name string) model {
	switch name {
	case "os.Exit":
		return (*thread).exit
	case "runtime.Goexit":
		return func(t *thread, _ *invocation) value { t.endRun(); return value{} }
	case "os.Getenv", "os.LookupEnv":
		return (*thread).getenv
	case "errors.New":
		return func(t *thread, c *invocation) value { return t.newError(c.args[0]) }
	case "errors.Join":
		return (*thread).joinErrors
	case "errors.Is":
		return func(t *thread, c *invocation) value { return errorIs(c.args[0], c.args[1]) }
	case "errors.As", "errors.AsType", "os.IsNotExist", "os.IsExist":
		return func(t *thread, c *invocation) value {
			if c.args[0].isZero() {
				return value{}
			}
			v := t.callStandard(c)
			if c.results == string(code.ResultBool) {
				return and(not(equal(c.args[0], value{})), v)
			}
			return v
		}
	case "strconv.Itoa":
		return func(t *thread, c *invocation) value {
			if n := c.args[0]; n.kind == kInt {
				return text(strconv.FormatInt(n.n, 10)).from(n)
			}
			return t.callStandard(c)
		}
	case "strconv.Atoi", "strconv.ParseInt", "strconv.ParseBool", "strconv.ParseFloat":
		return (*thread).parseNumber
	case "time.Sleep", "runtime.Gosched":
		return (*thread).sleep
	case "time.AfterFunc", "context.AfterFunc":
		return func(t *thread, c *invocation) value {
			t.mayCall(c.args, t.differing(ownClock))
			return unknown(t.frame.moment())
		}
	case "context.Background", "context.TODO":
		return func(*thread, *invocation) value { return background }
	case "context.WithValue":
		return func(t *thread, c *invocation) value {
			return handle(t.frame.moment(), &valueContext{c.args[0], c.args[1], c.args[2]})
		}
	case "context.WithTimeout", "context.WithDeadline", "os/signal.NotifyContext":
		return func(t *thread, c *invocation) value {
			return tuple(t.differing("when each rank's own context ends").with(nonNil), t.native(nothing))
		}
	case "os/signal.Notify":
		return func(t *thread, c *invocation) value { return t.callOpaque(c, c.args, saltPart) }
	case "syscall.Munmap", "golang.org/x/sys/unix.Munmap":
		return releaseModel("unmapped")
	case "syscall.Mmap", "golang.org/x/sys/unix.Mmap":
		return func(t *thread, c *invocation) value {
			return c.first(t.newSlice(t.frame.moment(), t.differing("mapped memory"), c.args[2], c.args[2]).value())
		}
	}
	return nil
}

// A valueContext is what context.WithValue returns. Programs pass communicators in them.
type valueContext struct{ parent, key, val value }

func (ctx *valueContext) call(t *thread, method string, c *invocation) value {
	if method == "Value" && same(c.args[0], ctx.key) {
		return ctx.val
	}
	return t.callMethod(ctx.parent, method, c)
}

func releaseModel(how string) model {
	return func(t *thread, c *invocation) value {
		t.release(c.args[len(c.args)-1], how)
		return value{}
	}
}

// cgoModel stands in for the functions that cgo adds to a package.
func cgoModel(name string) model {
	switch {
	case name == "_Cfunc_free":
		return releaseModel("freed")
	case strings.HasSuffix(strings.ToLower(name), "alloc"):
		return func(t *thread, c *invocation) value { return c.first(unknown(t.frame.moment()).with(nonNil)) }
	case strings.Contains(name, "func_"):
		return func(t *thread, c *invocation) value { return t.callOpaque(c, c.args, hashText(name)) }
	}
	return nothing
}

func (t *thread) getenv(c *invocation) value {
	v := derive(hashText("os.Getenv"), c.args[0]).with(input)
	for _, word := range []string{"RANK", "PROCID", "LOCALID", "NODEID", "HOSTNAME"} {
		if strings.Contains(c.args[0].text(), word) {
			v = t.differing("a variable that launchers set for each rank")
		}
	}
	return c.shape(func(_ byte, i int) value { return derive(uint64(i), v).with(v.marks & input) })
}

func (t *thread) parseNumber(c *invocation) value {
	s := c.args[0]
	if n, err := strconv.ParseInt(s.text(), 10, 64); err == nil && c.short == "Atoi" {
		return tuple(integer(n).from(s), value{})
	}
	return tuple(derive(hashText(c.name), s).with(s.marks&input), derive(saltFound, s))
}

var floatFuncs = map[string]func(float64) float64{
	"Abs": math.Abs, "Sqrt": math.Sqrt, "Cbrt": math.Cbrt, "Floor": math.Floor, "Ceil": math.Ceil,
	"Round": math.Round, "Trunc": math.Trunc, "Log2": math.Log2,
	"Inf": func(sign float64) float64 { return math.Inf(int(sign)) },
}

var floatFuncs2 = map[string]func(x, y float64) float64{"Pow": math.Pow, "Mod": math.Mod}

var bitFuncs = map[string]func(uint) int{"Len": bits.Len, "OnesCount": bits.OnesCount, "TrailingZeros": bits.TrailingZeros}

// mathModel computes what grids and trees are laid out with.
func mathModel(name string) model {
	one, two, bit := floatFuncs[name], floatFuncs2[name], bitFuncs[name]
	return func(t *thread, c *invocation) value {
		sum := derive(hashText(name), c.args...)
		known := !anyPart(tuple(c.args...), func(v value) bool { return !v.isConstant() })
		switch {
		case name == "Max" || name == "Min":
			return extreme(c.args[0], c.args[1], name == "Max")
		case known && one != nil:
			return float(one(c.args[0].float())).from(sum)
		case known && two != nil:
			return float(two(c.args[0].float(), c.args[1].float())).from(sum)
		case known && bit != nil:
			return integer(int64(bit(uint(c.args[0].n)))).from(sum)
		}
		return sum
	}
}
