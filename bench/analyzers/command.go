//go:build linux

package main

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/mpivet/mpivet/bench/internal/harness"
	"github.com/mpivet/mpivet/internal/testenv"
)

// compareCommands prints what the whole go vet command costs with mpivet and without.
func compareCommands(mpivet string, small, large, apps workload) error {
	fmt.Println("| code | go vet, CPU | with mpivet, CPU | ratio | go vet, memory | with mpivet, memory |")
	fmt.Println("| --- | ---: | ---: | ---: | ---: | ---: |")
	var costs []cost
	for _, w := range []workload{small, apps} { // to cache the dependencies, which small and large share
		for _, tool := range []string{"", mpivet} {
			if _, err := measureCommand(w, tool); err != nil {
				return err
			}
		}
	}
	for _, w := range []workload{small, large, apps} {
		theirs, ours, err := compare(editAndCompile, measureCommand, w, "", mpivet)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.1f s | %.1f s | %.2f | %d MiB | %d MiB |\n", w.name, theirs.all, ours.all, ours.all/theirs.all, theirs.peak>>10, ours.peak>>10)
		costs = append(costs, ours)
	}
	fmt.Printf("\nWith mpivet, ten times the code costs %.1f times the CPU time and %.1f times the memory.\n",
		costs[1].all/costs[0].all, float64(costs[1].peak)/float64(costs[0].peak))
	return nil
}

// measureCommand runs go vet on a workload, with a tool unless that is empty.
func measureCommand(w workload, tool string) (cost, error) {
	vet := exec.Command("go", append([]string{"vet", "-json", "-vettool=" + tool}, w.patterns...)...)
	vet.Dir = w.dir
	out, err := vet.CombinedOutput()
	if err != nil || strings.Contains(string(out), `"error":`) {
		return cost{}, fmt.Errorf("%s failed (%v):\n%s", vet, err, out)
	}
	return costOf(vet.ProcessState), nil
}

// costOf returns what a process and its children used.
func costOf(state *os.ProcessState) cost {
	return cost{all: (state.UserTime() + state.SystemTime()).Seconds(), peak: int64(state.SysUsage().(*syscall.Rusage).Maxrss)}
}

// editAndCompile leaves a workload with nothing to compile and all of it to vet.
func editAndCompile(w workload) error {
	if err := edit(w.dir); err != nil {
		return err
	}
	_, err := harness.RunIn(w.dir, append([]string{"go", "list", "-export", "-test"}, w.patterns...)...)
	return err
}

// edit adds a new comment to each Go file, so that no cached result applies to it.
func edit(dir string) error {
	return filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" {
			return err
		}
		source, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		return os.WriteFile(name, fmt.Appendf(source, "\n// %s\n", rand.Text()), 0o666)
	})
}

// copyApps makes a workspace in dir, with a module for each application in testdata/apps.
func copyApps(dir string) (workload, error) {
	if err := os.RemoveAll(dir); err != nil {
		return workload{}, err
	}
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Root(), "testdata", "apps"))); err != nil {
		return workload{}, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return workload{}, err
	}
	var modules []string
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		module := filepath.Join(dir, entry.Name())
		if err := testenv.InitModule(module, entry.Name()); err != nil {
			return workload{}, err
		}
		if err := testenv.Require(module, testenv.Gonum); err != nil {
			return workload{}, err
		}
		modules = append(modules, entry.Name())
	}
	_, err = harness.RunIn(dir, append([]string{"go", "work", "init"}, modules...)...)
	return workload{fmt.Sprintf("%d applications, with their tests", len(modules)), dir, []string{"work"}}, err
}
