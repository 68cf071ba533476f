package gopls

import (
	"bytes"
	"fmt"
	"io"
)

// progressStep is how many packages are compiled between two lines of progress.
const progressStep = 50

// A progress counts the package names that go install -v prints, and passes on all else.
type progress struct {
	w           io.Writer
	total, done int
	pending     []byte
}

func (p *progress) Write(data []byte) (int, error) {
	p.pending = append(p.pending, data...)
	for {
		line, rest, ok := bytes.Cut(p.pending, []byte("\n"))
		if !ok {
			return len(data), nil
		}
		p.pending = rest
		if bytes.ContainsAny(line, " \t") {
			fmt.Fprintf(p.w, "%s\n", line)
		} else if p.done++; p.done%progressStep == 0 {
			fmt.Fprintf(p.w, "      %d of at most %d packages\n", p.done, p.total)
		}
	}
}
