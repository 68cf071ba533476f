package launch

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestValuesOfAnyLength(t *testing.T) {
	jobs := InProcess(2)
	for _, n := range []int{0, 1, MaxValue - 2, MaxValue - 1, MaxValue, 5000} {
		key, want := fmt.Sprint("k", n), bytes.Repeat([]byte("abc"), n)[:n]
		if err := jobs[0].Put(key, want); err != nil {
			t.Fatal(err)
		}
		if got, err := jobs[1].Get(0, key); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%d bytes came back as %d, %v", n, len(got), err)
		}
	}
	if _, err := jobs[0].Get(1, "k1"); err == nil || !strings.Contains(err.Error(), "k1 of rank 1") {
		t.Errorf("a value that was never put gave %v", err)
	}
}

func TestFenceNamesTheAbsent(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := InProcess(4)[2].Fence(ctx)
	if !errors.Is(err, context.DeadlineExceeded) || !strings.HasPrefix(err.Error(), "ranks 0-1, 3 never joined") {
		t.Errorf("got %v", err)
	}
}

func TestAbortEndsAFence(t *testing.T) {
	jobs := InProcess(2)
	jobs[1].Abort(7, "why")
	jobs[0].Abort(8, "a reaction")
	want := Notice{Kind: Aborted, Rank: 1, Code: 7, Reason: "why"}
	if ended, ok := errors.AsType[*EndedError](jobs[0].Fence(t.Context())); !ok || ended.Notice != want {
		t.Errorf("Fence gave %v", ended)
	}
	if got := <-jobs[0].Notices(); got != want {
		t.Errorf("got notice %+v", got)
	}
}

type countingClient struct {
	Client
	gets *atomic.Int32
}

func (c countingClient) Get(rank int, key string) ([]byte, error) {
	c.gets.Add(1)
	return c.Client.Get(rank, key)
}

func TestSurveyCostsEachRankOneGet(t *testing.T) {
	const size, hosts = 300, 7
	jobs := make([]*Job, size)
	gets := make([]atomic.Int32, size)
	var wg sync.WaitGroup
	for rank, base := range InProcess(size) {
		wg.Go(func() {
			var err error
			jobs[rank], err = survey(t.Context(), countingClient{base.client, &gets[rank]}, [identitySize]byte{byte(99 - rank%hosts)},
				coreSet{}.with(rank/hosts)) // each is bound to a core of its own
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	for rank, job := range jobs {
		if n := gets[rank].Load(); rank > 0 && n != 1 {
			t.Errorf("rank %d made %d gets", rank, n)
		}
		local := job.LocalRanks()
		if job.Hosts() != hosts || job.Host(rank) != rank%hosts || local[1]-local[0] != hosts || !slices.Contains(local, rank) {
			t.Errorf("rank %d is on host %d of %d with %v", rank, job.Host(rank), job.Hosts(), local)
		}
		if job.Cores() != len(local) {
			t.Errorf("rank %d counts %d cores for %d bound ranks", rank, job.Cores(), len(local))
		}
		if len(job.Secret()) != secretSize || job.ID() != jobs[0].ID() {
			t.Errorf("rank %d has another secret", rank)
		}
	}
}

func TestShareOfCores(t *testing.T) {
	for name, c := range map[string]struct{ total, ranks, own, byDefault, want int }{
		"unbound":          {64, 4, 64, 64, 16},
		"oversubscribed":   {2, 4, 2, 2, 1},
		"bound to sockets": {64, 8, 32, 32, 8},
		"bound unevenly":   {64, 2, 4, 4, 4},
		"under a quota":    {64, 4, 64, 8, 2},
	} {
		if got := share(c.total, c.ranks, c.own, c.byDefault); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestHostMapRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		labels := make([]int, 1+random.IntN(30))
		kinds := 1 + random.IntN(5)
		for i := range labels {
			labels[i] = random.IntN(kinds)
		}
		want, count := numberHosts(labels)
		got, n, err := decodeHosts(encodeHosts(want), len(want))
		if err != nil || n != count || !slices.Equal(got, want) {
			t.Fatalf("%v came back as %v on %d hosts, %v", want, got, n, err)
		}
	}
}

func TestUsualHostMapsAreShort(t *testing.T) {
	for name, place := range map[string]func(int) int{
		"blocks":      func(rank int) int { return rank / 48 },
		"round robin": func(rank int) int { return rank % 211 },
	} {
		hosts := make([]int32, 10000)
		for rank := range hosts {
			hosts[rank] = int32(place(rank))
		}
		if n := len(encodeHosts(hosts)); n > 16 {
			t.Errorf("%s: %d bytes", name, n)
		}
	}
}

func FuzzDecodeHosts(f *testing.F) {
	f.Add(encodeHosts([]int32{0, 0, 1, 1, 0}), uint8(5))
	f.Fuzz(func(t *testing.T, data []byte, size uint8) {
		hosts, count, err := decodeHosts(data, int(size))
		if err == nil && (len(hosts) != int(size) || size > 0 && int(slices.Max(hosts)) != count-1) {
			t.Errorf("accepted %v as %d ranks on %d hosts", hosts, size, count)
		}
	})
}

func TestRecognise(t *testing.T) {
	const alone, joins = "alone", "joins"
	for env, want := range map[string]string{
		"":                                   alone,
		"SLURM_NTASKS=4 SLURM_PROCID=0":      alone, // a batch script
		"SLURM_STEP_NUM_TASKS=1":             alone,
		"OMPI_COMM_WORLD_SIZE=1 PMIX_RANK=0": alone,
		"SLURM_STEP_NUM_TASKS=4 MPIVET_LAUNCHER=none": alone,
		"SLURM_STEP_NUM_TASKS=4 PMI_FD=5":             joins,
		"SLURM_STEP_NUM_TASKS=4 MPIGO_PIPES=1,3,4":    joins,
		"SLURM_STEP_NUM_TASKS=4":                      "srun --mpi=pmi2",
		"SLURM_STEP_NUM_TASKS=4 PMIX_RANK=0":          "runtime/native",
		"SLURM_STEP_NUM_TASKS=1 PMI_PORT=h:1":         "-pmi-port",
		"OMPI_COMM_WORLD_SIZE=2 PMIX_RANK=0":          "runtime/native",
		"OMPI_COMM_WORLD_SIZE=2 PMI_FD=5":             "runtime/native",
		"PMI_RANK=0 PMI_SIZE=2":                       "no PMI_FD",
		"ALPS_APP_PE=0":                               "aprun",
		"MPIVET_LAUNCHER=ssh":                         "only valid value",
	} {
		vars := map[string]string{}
		for word := range strings.FieldsSeq(env) {
			name, value, _ := strings.Cut(word, "=")
			vars[name] = value
		}
		got := alone
		if join, err := recognise(func(name string) string { return vars[name] }); err != nil {
			got = err.Error()
		} else if join != nil {
			got = joins
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", env, got, want)
		}
	}
}

// scriptedPMI returns a client whose launcher gives these answers, and the requests that it gets.
func scriptedPMI(answers string) (*pmiClient, *strings.Builder) {
	requests := new(strings.Builder)
	return &pmiClient{rank: 1, size: 2, store: "s", requests: requests, answers: bufio.NewReader(strings.NewReader(answers))}, requests
}

func TestPMIAnswers(t *testing.T) {
	for answer, ok := range map[string]bool{
		"cmd=get_result rc=0 msg=success value=6869\n":       true,
		"value=6869  cmd=get_result\n":                       true,
		"cmd=get_result rc=-1 msg=not_found value=unknown\n": false,
		"cmd=barrier_out value=6869\n":                       false,
		"cmd=get_result value=68":                            false,
		strings.Repeat("x", 1<<20):                           false,
	} {
		c, requests := scriptedPMI(answer)
		value, err := c.Get(0, "k")
		if (err == nil) != ok || ok && string(value) != "hi" {
			t.Errorf("%.60q gave %q, %v", answer, value, err)
		}
		if want := "cmd=get kvsname=s key=mpivet-0-k\n"; requests.String() != want {
			t.Errorf("sent %q, want %q", requests, want)
		}
	}
}

func FuzzPMIAnswer(f *testing.F) {
	f.Add("cmd=get_result rc=0 value=00ff\n")
	f.Fuzz(func(t *testing.T, answer string) {
		c, _ := scriptedPMI(answer)
		c.requests = io.Discard
		if _, err := c.Get(0, "k"); err == nil && !strings.Contains(answer, "cmd=get_result") {
			t.Errorf("accepted %q", answer)
		}
	})
}
