package scopes

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/internal/fieldtag"
)

// A Kind is the communication that a field stands for.
type Kind string

// The kinds, as tags spell them.
const (
	Message       Kind = "message"
	Barrier       Kind = "barrier"
	Bcast         Kind = "bcast"
	Reduce        Kind = "reduce"
	Allreduce     Kind = "allreduce"
	Scan          Kind = "scan"
	Exscan        Kind = "exscan"
	ReduceScatter Kind = "reducescatter"
	Gather        Kind = "gather"
	Allgather     Kind = "allgather"
	Scatter       Kind = "scatter"
	Alltoall      Kind = "alltoall"
	Window        Kind = "window"
)

var kinds = []Kind{Message, Barrier, Bcast, Reduce, Allreduce, Scan, Exscan, ReduceScatter, Gather, Allgather, Scatter, Alltoall, Window}

// Reduces reports whether the kind takes an op.
func (k Kind) Reduces() bool { return slices.Contains(reductions, k) }

var reductions = []Kind{Reduce, Allreduce, Scan, Exscan, ReduceScatter}

// Call returns the method of mpi.Comm that a kind of collective stands for.
func (k Kind) Call() string {
	if k == ReduceScatter {
		return "ReduceScatter"
	}
	return Capitalize(string(k))
}

// PerRank reports whether the kind sends or receives one value for each rank.
func (k Kind) PerRank() bool {
	return slices.Contains([]Kind{Gather, Allgather, Scatter, Alltoall, ReduceScatter}, k)
}

type tag struct {
	kind  Kind
	keyed bool
	op    string
}

func parseTag(structTag string) (tag, error) {
	values := fieldtag.Lookup(structTag)
	switch {
	case len(values) > 1:
		return tag{}, errors.New("it has more than one mpi tag; declare a field for each use")
	case len(values) == 0 && structTag != "":
		return tag{}, fmt.Errorf(`its tag %#q has no key mpi with a quoted value, as in mpi:"message"`, structTag)
	case len(values) == 0:
		return tag{}, errors.New(`it needs a tag that gives its kind, such as mpi:"message"`)
	}
	words := splitOptions(values[0])
	t := tag{kind: Kind(strings.TrimSpace(words[0]))}
	if !slices.Contains(kinds, t.kind) {
		return t, fmt.Errorf("unknown kind %q; the kinds are %s", t.kind, list(kinds))
	}
	for _, word := range words[1:] {
		if err := t.set(strings.TrimSpace(word)); err != nil {
			return t, err
		}
	}
	if t.kind.Reduces() && t.op == "" {
		return t, fmt.Errorf(`%s needs an op, as in mpi:"%[1]s,op=sum"`, t.kind)
	}
	return t, nil
}

// splitOptions splits text at the commas that are not among an op's type arguments.
func splitOptions(text string) []string {
	var words []string
	for word := range strings.SplitSeq(text, ",") {
		if n := len(words); n > 0 && strings.Count(words[n-1], "[") > strings.Count(words[n-1], "]") {
			words[n-1] += "," + word
		} else {
			words = append(words, word)
		}
	}
	return words
}

func (t *tag) set(option string) error {
	key, value, _ := strings.Cut(option, "=")
	isOp := strings.TrimSpace(key) == "op"
	switch {
	case option == "":
	case option == "keyed" && t.kind != Message:
		return fmt.Errorf("only a message can be keyed, and its kind is %s", t.kind)
	case option == "keyed":
		t.keyed = true
	case isOp && !t.kind.Reduces():
		return fmt.Errorf("only %s take an op, and its kind is %s", list(reductions), t.kind)
	case isOp && t.op != "":
		return errors.New("it has more than one op")
	case isOp:
		t.op = strings.TrimSpace(value)
	case slices.Contains(kinds, Kind(option)):
		return fmt.Errorf("it has two kinds, %s and %s; declare a field for each", t.kind, option)
	default:
		return fmt.Errorf("unknown option %q; the options are keyed and op=NAME", option)
	}
	return nil
}

// list joins words as "a, b and c".
func list[S ~string](words []S) string {
	var text strings.Builder
	for i, word := range words {
		switch {
		case i == 0:
		case i == len(words)-1:
			text.WriteString(" and ")
		default:
			text.WriteString(", ")
		}
		text.WriteString(string(word))
	}
	return text.String()
}
