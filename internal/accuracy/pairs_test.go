package accuracy

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

// TestPairs vets a sample. The accuracy command vets them all.
func TestPairs(t *testing.T) {
	programs := everyNth(7, Pairs())
	vetAll(t, programs)
	wantNothingUnfounded(t, programs)
	for _, p := range programs {
		if p.Missed() {
			t.Errorf("missed %s", p.Name)
		}
	}
}

// allPairs runs the functions in the list bodies, and prints those in which some call fails.
const allPairs = `
var failure error

func check(err error) {
	if failure == nil {
		failure = err
	}
}

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		for _, b := range bodies {
			failure = nil
			b.run(world)
			if err := world.Agree(failure); err != nil && world.Rank() == 0 {
				println("failed:", b.name+":", err.Error())
			}
		}
		return nil
	})
}

var bodies = []struct {
	name string
	run  func(world *mpi.Comm)
}{
`

// One job runs all pairs, since a refused access keeps no rank from going on.
func TestPairsInStrictMode(t *testing.T) {
	dir, source := t.TempDir(), pairPreamble+allPairs
	for _, p := range pairs() {
		source += fmt.Sprintf("{%q, func(world *mpi.Comm) {\n%s}},\n", p, p.body())
	}
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(source+"}\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := testenv.InitModule(dir, "pairs"); err != nil {
		t.Fatal(err)
	}
	testenv.Go(t, dir, "build", "-gcflags=pairs=-N -l", "-o", "bin/", ".", testenv.ModulePath+"/cmd/mpigo")
	for _, transport := range []string{"", "tcp"} { // shared memory is the default
		job := exec.CommandContext(t.Context(), filepath.Join(dir, "bin", "mpigo"), "-n", "3", filepath.Join(dir, "bin", "pairs"))
		job.Env = append(os.Environ(), "MPIVET_STRICT=1", "MPIVET_TRANSPORT="+transport)
		out, err := job.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		for _, p := range pairs() {
			_, report, failed := strings.Cut(string(out), fmt.Sprintf("failed: %v: ", p))
			if report, _, _ = strings.Cut(report, "\n"); failed != (p.racy && !p.unseen()) {
				t.Errorf("%v on transport %q: racy is %v, but its error is %q", p, transport, p.racy, report)
			}
		}
	}
}
