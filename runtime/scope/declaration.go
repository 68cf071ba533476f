package scope

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/site"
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

	// These are for a type that depends on a type parameter.
	Generic *Generic
	Op      mpi.Op // if the user's function reduces flat values
}

// typeName returns the field's type, which its text gives before the kind.
func (f *Field) typeName() string {
	if f.Generic != nil {
		return f.Generic.name
	}
	text, _, _ := strings.Cut(f.Text, ",op=")
	return text[:max(strings.LastIndexByte(text, ' '), 0)]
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

// wrapper returns a wrapper with the given name, whose communicators have a tag for each field.
func (d *Declaration) wrapper(name string) site.Wrapper {
	var fields []string
	for _, f := range d.Fields {
		fields = append(fields, d.Name+"."+f.Name)
	}
	return site.Named(name).Tagging(fields)
}

// lines returns the declaration as lines of the form "SUBJECT: TEXT".
func (d *Declaration) lines() []string {
	// Numbers travel as they lie in memory.
	lines := []string{fmt.Sprintf("the machine: %d-bit, with bytes in the order % x", strconv.IntSize, binary.NativeEndian.AppendUint16(nil, 0x0102))}
	for _, f := range d.Fields {
		lines = append(lines, "field "+f.Name+": "+f.Text)
		if g := f.Generic; g != nil {
			lines = append(lines, "the type of field "+f.Name+": "+strings.TrimSuffix(g.name+", where "+g.definition, ", where "))
		}
	}
	for _, t := range d.Types {
		lines = append(lines, "type "+t.Name+": "+t.Text)
	}
	return lines
}

// check returns the same error on all ranks unless all have this declaration, and its types can travel.
func (d *Declaration) check(c *mpi.Comm) error {
	if err := d.compare(c); err != nil {
		return err
	}
	for _, f := range d.Fields {
		if f.Generic != nil && f.Generic.err != nil {
			return locate(c, fmt.Errorf("field %s of scope %s can't travel: %w", f.Name, d.Name, f.Generic.err))
		}
	}
	return nil
}

// locate adds the user's call and line to an error.
func locate(c *mpi.Comm, err error) error { return (*comm.Comm)(c).Refuse("", err) }

func (d *Declaration) compare(c *mpi.Comm) error {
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
			"run go generate and rebuild all ranks, with the same type arguments if it has any. On rank %[2]d:\n%[4]s", mpi.ErrMismatch, odd.Rank, d.Name, odd.Message))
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
