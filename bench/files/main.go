// Files times mpifile beside MPI_File_write_all under Open MPI and MPICH, and prints a Markdown table.
//
// Usage:
//
//	go run ./bench/files [-rounds N] [-ranks N] [-edge N] [-only REGEXP]
//
// Each writes a new file in $TMPDIR and syncs it. In the first round, their files must be equal.
package main

import (
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/bench/internal/harness"
)

var (
	rounds = flag.Int("rounds", 5, "take the median of this many runs")
	ranks  = flag.Int("ranks", 2, "the number of ranks, which divides the edge")
	edge   = flag.Int("edge", 512, "the cube's edge, in float64s")
	only   = flag.String("only", "", "run only the rows that match this `regexp`")
)

// cuts names the cut along each axis.
var cuts = []string{"slabs, contiguous", "rows, in long runs", "columns, in short runs"}

func main() { harness.Main("files", benchmark) }

func benchmark(dir string) error {
	chosen, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	if *rounds < 1 || *ranks < 1 || *edge%*ranks != 0 {
		return errors.New("-rounds and -ranks must be at least 1, and -ranks must divide -edge")
	}
	const source = "bench/files/testdata/write.c"
	in, n := func(name string) string { return filepath.Join(dir, name) }, strconv.Itoa(*ranks)
	err = harness.RunAll(
		[]string{"go", "build", "-o", dir, "./cmd/mpigo", "./bench/files/writer"},
		[]string{harness.OpenMPI.Compiler, "-O2", "-o", in("openmpi"), source},
		[]string{harness.MPICH.Compiler, "-O2", "-o", in("mpich"), source},
	)
	if err != nil {
		return err
	}
	contenders := [][]string{
		{in("mpigo"), "-n", n, in("writer")},
		harness.OpenMPI.Launch("--oversubscribe", "-n", n, in("openmpi")),
		harness.MPICH.Launch("-n", n, in("mpich")),
	}
	fmt.Printf("%d MiB from %d ranks\n\n", *edge**edge**edge*8>>20, *ranks)
	fmt.Println("| blocks | mpifile | Open MPI | MPICH | ours over the faster |\n| --- | --- | --- | --- | --- |")
	for axis, cut := range cuts {
		if !chosen.MatchString(cut) {
			continue
		}
		t, err := compare(contenders, in("cube.bin"), axis)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.2f s | %.2f s | %.2f s | %.2f |\n", cut, t[0], t[1], t[2], t[0]/min(t[1], t[2]))
	}
	return nil
}

// compare runs the contenders in turn, so that a change in the disk's speed falls on all alike.
func compare(contenders [][]string, path string, axis int) (medians []float64, err error) {
	times := make([][]float64, len(contenders))
	var sums []uint32
	for round := range *rounds {
		for i, command := range contenders {
			out, err := harness.Run(append(slices.Clip(command), path, strconv.Itoa(*edge), strconv.Itoa(axis))...)
			if err != nil {
				return nil, err
			}
			seconds, err := strconv.ParseFloat(strings.TrimSpace(out), 64)
			if err != nil {
				return nil, fmt.Errorf("%v printed %q", command, out)
			}
			times[i] = append(times[i], seconds)
			if round == 0 {
				sum, err := checksum(path)
				if sums = append(sums, sum); err != nil || sum != sums[0] {
					return nil, errors.Join(fmt.Errorf("%v wrote another file than mpifile", command), err)
				}
			}
			if err := os.Remove(path); err != nil {
				return nil, err
			}
		}
	}
	for _, samples := range times {
		medians = append(medians, harness.Median(samples))
	}
	return medians, nil
}

func checksum(path string) (uint32, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, file)
	return sum.Sum32(), err
}
