package scope

import (
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// A Declaration describes the struct that a scope was generated from.
type Declaration struct {
	Name   string
	Fields []Field
	Types  []Type // the named types that the fields reach
}

// A Field describes one field of a scope.
type Field struct {
	Name  string
	Text  string // its type and kind
	Keyed bool
}

// A Type describes a named type.
type Type struct {
	Name string
	Text string // its definition
}

// constructor returns the name of the generated function that makes the scope.
func (d *Declaration) constructor() string {
	first, size := utf8.DecodeRuneInString(d.Name)
	if unicode.IsUpper(first) {
		return "New" + d.Name
	}
	return "new" + string(unicode.ToUpper(first)) + d.Name[size:]
}

// lines returns the declaration as lines of the form "SUBJECT: TEXT".
func (d *Declaration) lines() []string {
	var lines []string
	for _, f := range d.Fields {
		lines = append(lines, "field "+f.Name+": "+f.Text)
	}
	for _, t := range d.Types {
		lines = append(lines, "type "+t.Name+": "+t.Text)
	}
	return lines
}

// check returns the same error on all ranks unless all have this declaration.
func (d *Declaration) check(c *mpi.Comm) error {
	mine := d.lines()
	text := strings.Join(mine, "\n")
	hash := fnv.New64a()
	hash.Write([]byte(text))
	// The greatest complement is that of the least hash.
	bounds := [2]uint64{hash.Sum64(), ^hash.Sum64()}
	if err := c.Allreduce(&bounds, &bounds, mpi.Max); err != nil || bounds[0] == ^bounds[1] {
		return err
	}
	if err := c.Bcast(&text, 0); err != nil {
		return err
	}
	err := c.Agree(difference(mine, strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })))
	if odd, ok := errors.AsType[*mpi.RankError](err); ok {
		return locate(c, fmt.Errorf("%w: ranks 0 and %d were built from different declarations of scope %s; "+
			"run go generate and rebuild all ranks. On rank %[2]d:\n%[4]s", mpi.ErrMismatch, odd.Rank, d.Name, odd.Message))
	}
	return err
}

// difference says how this rank's lines differ from rank 0's, if they do.
func difference(mine, first []string) error {
	if slices.Equal(mine, first) {
		return nil
	}
	var report []string
	for _, line := range mine {
		subject, text, _ := strings.Cut(line, ": ")
		if other, ok := lookup(first, subject); !ok {
			report = append(report, fmt.Sprintf("\t%s is %s, but rank 0 has no such thing", subject, text))
		} else if other != text {
			report = append(report, fmt.Sprintf("\t%s is %s, but on rank 0 it is %s", subject, text, other))
		}
	}
	for _, line := range first {
		subject, text, _ := strings.Cut(line, ": ")
		if _, ok := lookup(mine, subject); !ok {
			report = append(report, fmt.Sprintf("\t%s is missing, but on rank 0 it is %s", subject, text))
		}
	}
	if report != nil {
		return errors.New(strings.Join(report, "\n"))
	}
	i := 0
	for i < min(len(mine), len(first))-1 && mine[i] == first[i] {
		i++
	}
	here, _, _ := strings.Cut(mine[i], ": ")
	there, _, _ := strings.Cut(first[i], ": ")
	return fmt.Errorf("\tthe order differs: %s stands where rank 0 has %s", here, there)
}

func lookup(lines []string, subject string) (text string, ok bool) {
	for _, line := range lines {
		if text, ok := strings.CutPrefix(line, subject+": "); ok {
			return text, true
		}
	}
	return "", false
}
