package gen

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"
)

// report prints the changes as a diff, and returns an error that lists them.
func report(changes []change, stdout io.Writer) error {
	var errs []error
	for _, c := range changes {
		name := filepath.ToSlash(short(c.path))
		from, to, state := name, name, "is stale"
		switch {
		case len(c.old) == 0:
			from, state = "/dev/null", "is missing"
		case c.new == nil:
			to, state = "/dev/null", "is orphaned: no scope belongs in it"
		}
		fmt.Fprint(stdout, udiff.Unified(from, to, string(c.old), string(c.new)))
		errs = append(errs, fmt.Errorf("mpigen: %s %s; run go generate", short(c.path), state))
	}
	return errors.Join(errs...)
}

func apply(changes []change) error {
	for _, c := range changes {
		var err error
		if c.new == nil {
			err = os.Remove(c.path)
		} else {
			err = replace(c.path, c.new)
		}
		if err != nil {
			return fmt.Errorf("mpigen: %w", err)
		}
	}
	return nil
}

// replace writes a file so that a reader sees all of the old text or all of the new.
func replace(path string, text []byte) error {
	// The go command ignores a name that starts with a dot.
	temp := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.%d.tmp", filepath.Base(path), os.Getpid()))
	defer os.Remove(temp)
	if err := os.WriteFile(temp, text, 0o666); err != nil {
		return err
	}
	return os.Rename(temp, path)
}
