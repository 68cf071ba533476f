package report

import (
	"go/doc/comment"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Summary returns the first paragraph of a check's documentation, on one line.
func Summary(a *analysis.Analyzer) string {
	first, _, _ := strings.Cut(strings.TrimSpace(a.Doc), "\n\n")
	return strings.Join(strings.Fields(first), " ")
}

// Explanation returns a check's whole documentation as plain text.
func Explanation(a *analysis.Analyzer) string {
	printer := comment.Printer{TextCodePrefix: "    "}
	return string(printer.Text(new(comment.Parser).Parse(a.Doc)))
}
