package settings

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func TestGet(t *testing.T) {
	for text, want := range map[string]time.Duration{"": time.Minute, "0": 0, "90s": 90 * time.Second, "90": -1, "-1s": -1} {
		t.Setenv(InitTimeout.Name, text)
		got, err := InitTimeout.Get()
		if want < 0 && (err == nil || !strings.Contains(err.Error(), "MPIVET_INIT_TIMEOUT=")) || want >= 0 && (err != nil || got != want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestManualListsEverySettingWithItsDefault(t *testing.T) {
	page, err := os.ReadFile("../../docs/runtime.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range All() {
		row := fmt.Sprintf("| `%s` | `%s` |", e.Name, e.Default)
		if row = strings.Replace(row, "`` ", "", 1); !strings.Contains(string(page), row) {
			t.Errorf("docs/runtime.md has no row that starts with %s", row)
		}
	}
}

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
		if got, err := Transport.Select(value, valid); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, %v; want %s", value, got, err, want)
		}
	}
	for _, value := range []string{"udp", "^udp", "tcp,^shm"} {
		if _, err := Transport.Select(value, valid); err == nil || !strings.Contains(err.Error(), "inproc, shm, tcp") {
			t.Errorf("%q: got %v", value, err)
		}
	}
}
