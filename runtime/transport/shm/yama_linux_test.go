package shm

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

func TestCommonAncestorIsAboveWrapperScripts(t *testing.T) {
	var ranks [2]int
	for i := range ranks {
		wrapper := exec.Command("sh", "-c", `sh -c 'echo $$; read line'; true`)
		in, _ := wrapper.StdinPipe()
		out, _ := wrapper.StdoutPipe()
		if err := wrapper.Start(); err != nil {
			t.Fatal(err)
		}
		defer wrapper.Wait()
		defer in.Close()
		if _, err := fmt.Fscan(out, &ranks[i]); err != nil {
			t.Fatal(err)
		}
	}
	if got := commonAncestor(ranks[0], ranks[1]); got != os.Getpid() {
		t.Errorf("got process %d, want this one, %d", got, os.Getpid())
	}
}
