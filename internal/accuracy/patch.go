package accuracy

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
)

var hunkHeader = regexp.MustCompile(`^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// applyPatch applies a unified diff as "patch -p1" does, but with no fuzz. It returns
// the lines of the result that were added, or that follow a removal.
func applyPatch(files randprog.Files, patch string) (changed []Line, err error) {
	var file string
	for lines := strings.Split(patch, "\n"); len(lines) > 0; lines = lines[1:] {
		if name, ok := strings.CutPrefix(lines[0], "+++ "); ok {
			name, _, _ = strings.Cut(name, "\t")
			_, file, _ = strings.Cut(name, "/")
		}
		header := hunkHeader.FindStringSubmatch(lines[0])
		if header == nil {
			continue
		}
		number := func(i int) int {
			if n, err := strconv.Atoi(header[i]); err == nil {
				return n
			}
			return 1
		}
		var before, after []string
		var offsets []int
		for (len(before) < number(1) || len(after) < number(3)) && len(lines) > 1 {
			lines = lines[1:]
			sign, text := lines[0][:min(1, len(lines[0]))], lines[0][min(1, len(lines[0])):]
			if sign == "+" || sign == "-" {
				offsets = append(offsets, len(after))
			}
			if sign != "+" && sign != `\` {
				before = append(before, text)
			}
			if sign != "-" && sign != `\` {
				after = append(after, text)
			}
		}
		source := strings.Split(string(files[file]), "\n")
		at := nearest(source, before, number(2)-1)
		if at < 0 {
			return nil, fmt.Errorf("%s: the hunk %s does not apply", file, header[0])
		}
		files[file] = []byte(strings.Join(slices.Replace(source, at, at+len(before), after...), "\n"))
		for _, offset := range offsets {
			changed = append(changed, Line{file, at + offset + 1})
		}
	}
	if changed == nil {
		return nil, errors.New("the patch changes nothing")
	}
	return slices.Compact(changed), nil
}

// nearest returns the index of the occurrence of part in lines that is closest to want, or -1.
func nearest(lines, part []string, want int) int {
	best := -1
	for at := range len(lines) - len(part) + 1 {
		if slices.Equal(lines[at:at+len(part)], part) && (best < 0 || distance(at, want) < distance(best, want)) {
			best = at
		}
	}
	return best
}

func distance(a, b int) int { return max(a-b, b-a) }
