//go:build integration

package drivers

import (
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

func TestGopls(t *testing.T) {
	start := func(t *testing.T) *editor {
		e := startEditor(t, mpivetGopls(t), testenv.Module(t, "editing", "testdata/editing"), object{})
		e.open("main.go")
		if all := e.pull("main.go"); len(all) > 0 {
			t.Fatalf("a correct program has %+v", all)
		}
		return e
	}

	t.Run("a finding comes and goes in an unsaved buffer", func(t *testing.T) {
		e := start(t)
		e.replace("main.go", "world.Size() > 0", "world.Rank() > 0")
		d := e.await("main.go", from("collective"))
		if !strings.Contains(d.CodeDescription.Href, "docs/checks/collective.md") || len(d.RelatedInformation) == 0 {
			t.Errorf("no link to the check's page, or no related location: %+v", d)
		}
		e.replace("main.go", "world.Rank() > 0", "world.Size() > 1")
		e.awaitNone("main.go", from("collective"))
	})

	t.Run("it follows edits in a dependency", func(t *testing.T) {
		e := start(t)
		e.open("stats/stats.go")
		e.replace("stats/stats.go", "return nil", "return c.Barrier()")
		e.await("main.go", from("collective"))
		e.replace("stats/stats.go", "return c.Barrier()", "return nil")
		e.awaitNone("main.go", from("collective"))
	})

	t.Run("a quick fix repairs it", func(t *testing.T) {
		e := start(t)
		correct := e.text["main.go"]
		e.replace("main.go", "c.Recv(into", "c.Recv(&into")
		d := e.await("main.go", from("buftype"))
		if len(d.Tags) > 0 {
			t.Errorf("editors would grey the code out: %+v", d)
		}
		e.quickFix("main.go", d)
		if got := e.text["main.go"]; got != correct {
			t.Errorf("after the fix:\n%s", got)
		}
		e.awaitNone("main.go", from("buftype"))
	})

	t.Run("a setting or a comment silences it", func(t *testing.T) {
		e := start(t)
		e.replace("main.go", "c.Recv(into", "c.Recv(&into")
		e.await("main.go", from("buftype"))
		e.configure(object{"analyses": object{"buftype": false}})
		e.awaitNone("main.go", from("buftype"))
		e.configure(object{"analyses": object{"buftype": true}})
		e.await("main.go", from("buftype"))
		e.replace("main.go", "0, 1)", "0, 1) //mpivet:ignore buftype to test the comment")
		e.awaitNone("main.go", from("buftype"))
	})
}
