package report

import (
	"go/doc/comment"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Summary returns the first paragraph of a check's documentation, on one line.
func Summary(a *analysis.Analyzer) string { return paragraph(a, 0) }

// paragraph returns one of the documentation's paragraphs on one line, or "" if there are too few.
func paragraph(a *analysis.Analyzer, index int) string {
	paragraphs := strings.Split(strings.TrimSpace(a.Doc), "\n\n")
	if index >= len(paragraphs) {
		return ""
	}
	return strings.Join(strings.Fields(paragraphs[index]), " ")
}

// Explanation returns a check's whole documentation as plain text.
func Explanation(a *analysis.Analyzer) string {
	printer := comment.Printer{TextCodePrefix: "    "}
	return string(printer.Text(new(comment.Parser).Parse(a.Doc)))
}
