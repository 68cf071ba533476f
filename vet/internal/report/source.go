package report

import (
	"os"
	"strings"

	"github.com/mpivet/mpivet/vet/internal/finding"
)

const byteOrderMark = "\uFEFF"

// sources holds the lines of the files read so far.
type sources map[string][]string

// cut returns the line at p in two parts, before and from p's column. It fails
// if there is no such line, as when a //line directive names a missing file.
func (s sources) cut(p finding.Position) (before, after string, ok bool) {
	lines, read := s[p.File]
	if !read {
		if data, err := os.ReadFile(p.File); err == nil {
			lines = strings.Split(string(data), "\n")
		}
		s[p.File] = lines
	}
	if p.Line < 1 || p.Line > len(lines) {
		return "", "", false
	}
	line := strings.TrimSuffix(lines[p.Line-1], "\r")
	column := min(max(p.Column-1, 0), len(line))
	return strings.TrimPrefix(line[:column], byteOrderMark), strings.TrimPrefix(line[column:], byteOrderMark), true
}
