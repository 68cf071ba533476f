package report

import (
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/mpivet/mpivet/internal/profile"
)

// sourceOf returns a site's line: as the trace has it, or else from a file here that still has the call there.
func (t *trace) sourceOf(s profile.Site) string {
	known := t.sources[fmt.Sprint(s.File, ":", s.Line)]
	if known.text != "" || path.Ext(known.file) != ".go" {
		return known.text
	}
	method := s.Call[strings.LastIndexByte(s.Call, '.')+1:]
	// The program may have been built in another folder, or with -trimpath.
	for file, more := known.file, true; more; _, file, more = strings.Cut(file, "/") {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, _ := os.ReadFile(file)
		if lines := strings.Split(string(text), "\n"); s.Line >= 1 && s.Line <= len(lines) && strings.Contains(lines[s.Line-1], method) {
			return strings.TrimSpace(lines[s.Line-1])
		}
	}
	return ""
}
