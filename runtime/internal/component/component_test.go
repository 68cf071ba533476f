package component

import (
	"errors"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/errs"
)

var valid = []string{"inproc", "shm", "tcp"}

func TestSelect(t *testing.T) {
	for value, want := range map[string]string{
		"":            "inproc shm tcp",
		"tcp":         "tcp",
		" tcp , shm ": "shm tcp",
		"^shm":        "inproc tcp",
		"^shm,tcp":    "inproc",
		"^shm,^tcp":   "inproc",
	} {
		if got, err := Select("V", value, valid); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, %v; want %s", value, got, err, want)
		}
	}
}

func TestBadValueListsTheNames(t *testing.T) {
	for _, value := range []string{"udp", "^udp", "^", "tcp,", "tcp,^shm"} {
		_, err := Select("V", value, valid)
		if !errors.Is(err, errs.ErrArgument) || !strings.Contains(err.Error(), "inproc, shm, tcp") {
			t.Errorf("%q: got %v", value, err)
		}
	}
}
