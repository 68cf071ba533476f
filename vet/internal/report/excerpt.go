package report

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/mpivet/mpivet/vet/internal/finding"
)

// A Terminal describes where excerpts are shown.
type Terminal struct {
	Dir   string // paths are relative to it
	Width int    // in columns
	Color bool
}

// Parameters of the terminal's "select graphic rendition" sequence.
const (
	bold  = "1"
	faint = "2"
	red   = "1;31"
	cyan  = "36"
)

// Excerpts prints each finding with its line of source, followed by the links of its chain with theirs.
func Excerpts(w io.Writer, t Terminal, findings []finding.Finding) error {
	p := &excerptPrinter{Terminal: t, sources: sources{}}
	for _, f := range findings {
		p.finding(f)
	}
	switch n := len(findings); {
	case n == 1:
		fmt.Fprintf(p, "1 finding. To learn more: mpivet explain %s\n", findings[0].Check)
	case n > 1:
		fmt.Fprintf(p, "%d findings. To learn more: mpivet explain %s\n", n, findings[0].Check)
	}
	_, err := io.WriteString(w, p.String())
	return err
}

type excerptPrinter struct {
	strings.Builder
	Terminal
	sources sources
}

func (p *excerptPrinter) finding(f finding.Finding) {
	fmt.Fprintf(p, "%s: %s\n", p.paint(bold, p.position(f.Start)), p.paint(red, f.Check))
	for _, line := range wrap(printable(f.Message), p.Width-2) {
		fmt.Fprintf(p, "  %s\n", p.paint(bold, line))
	}
	p.excerpt(f.Note, red, "^")
	for _, r := range f.Related {
		fmt.Fprintf(p, "  %s: %s\n", p.paint(cyan, p.position(r.Start)), printable(r.Message))
		p.excerpt(r, cyan, "-")
	}
	for i, fix := range f.Fixes {
		label := "or"
		if i == 0 {
			label = "with -fix"
		}
		fmt.Fprintf(p, "  %s: %s\n", p.paint(cyan, label), printable(fix.Message))
	}
	p.WriteByte('\n')
}

// excerpt prints the note's first line and underlines the note's part of it.
func (p *excerptPrinter) excerpt(n finding.Note, style, mark string) {
	before, after, ok := p.sources.cut(n.Start)
	if !ok {
		return
	}
	marked := after
	if n.End.Line <= n.Start.Line {
		marked = after[:min(max(n.End.Column-n.Start.Column, 0), len(after))]
	}
	before = printable(strings.TrimLeft(before, " \t"))
	underline := strings.Repeat(mark, max(columns(printable(marked)), 1))
	fmt.Fprintf(p, "%s %s%s\n", p.paint(faint, fmt.Sprintf("%7d |", n.Start.Line)), before, printable(after))
	fmt.Fprintf(p, "%s %*s%s\n", p.paint(faint, "        |"), columns(before), "", p.paint(style, underline))
}

func (p *excerptPrinter) position(at finding.Position) string {
	return printable(shortPosition(p.Dir, at).String())
}

func (p *excerptPrinter) paint(style, text string) string {
	if !p.Color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// printable keeps text that comes from the source from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n':
			return ' '
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// columns returns how wide a terminal shows text.
func columns(text string) (n int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.Is(unicode.Mn, r):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}

// wrap breaks text at spaces into lines of at most limit columns, as far as its words allow.
func wrap(text string, limit int) (lines []string) {
	for word := range strings.SplitSeq(text, " ") {
		if last := len(lines) - 1; last >= 0 && columns(lines[last])+1+columns(word) <= limit {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
