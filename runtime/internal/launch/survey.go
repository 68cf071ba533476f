package launch

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"os"
)

// hostIdentity tells apart places between which shared memory or loopback would not work.
// The launchers' own maps of ranks to nodes vary in form, and don't know of containers.
func hostIdentity() []byte {
	name, _ := os.Hostname()
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	network, _ := os.Readlink("/proc/self/ns/net")
	processes, _ := os.Readlink("/proc/self/ns/pid")
	sum := sha256.Sum256([]byte(name + "\x00" + string(boot) + network + processes))
	return sum[:16]
}

// survey makes a Job from a launcher's client. Every rank publishes its host's identity,
// and rank 0 alone reads them all, then publishes the map of hosts and a secret.
func survey(ctx context.Context, c Client, identity []byte) (*Job, error) {
	job := &Job{client: c, nhosts: 1}
	if err := job.Put(hostKey, identity); err != nil {
		return job, err
	}
	if err := job.Fence(ctx); err != nil {
		if missing, ok := errors.AsType[*MissingError](err); ok {
			missing.Ranks = callRoll(c)
		}
		return job, err
	}
	if job.Rank() == 0 {
		if err := job.publishSurvey(); err != nil {
			return job, err
		}
	}
	if err := job.Fence(ctx); err != nil {
		return job, err
	}
	result, err := job.Get(0, "survey")
	if err != nil {
		return job, err
	}
	if len(result) < secretSize {
		return job, errBadSurvey
	}
	job.secret = result[:secretSize]
	if job.hosts, job.nhosts, err = decodeHosts(result[secretSize:], job.Size()); err != nil {
		return job, err
	}
	for rank, host := range job.hosts {
		if host == job.hosts[job.Rank()] {
			job.local = append(job.local, rank)
		}
	}
	return job, nil
}

func (j *Job) publishSurvey() error {
	identities := make([]string, j.Size())
	for rank := range identities {
		identity, err := j.Get(rank, hostKey)
		if err != nil {
			return err
		}
		identities[rank] = string(identity)
	}
	hosts, _ := numberHosts(identities)
	return j.Put("survey", append(newSecret(), encodeHosts(hosts)...))
}

var errBadSurvey = errors.New("the launcher garbled the job's map of hosts")

// encodeHosts writes the map as runs of (first host, number of hosts, ranks on each, repeats).
// Both usual placements, in blocks and round robin, then take one or two runs at any size.
func encodeHosts(hosts []int32) (b []byte) {
	for len(hosts) > 0 {
		first, each := hosts[0], 1
		for each < len(hosts) && hosts[each] == first {
			each++
		}
		n := each
		for n < len(hosts) && hosts[n] == first+int32(n/each) {
			n++
		}
		count := n / each
		period := count * each
		for n = period; n < len(hosts) && hosts[n] == hosts[n-period]; {
			n++
		}
		repeats := n / period
		for _, v := range []int{int(first), count, each, repeats} {
			b = binary.AppendUvarint(b, uint64(v))
		}
		hosts = hosts[repeats*period:]
	}
	return b
}

// decodeHosts is the inverse of encodeHosts for a job of size ranks. It counts the hosts too.
func decodeHosts(b []byte, size int) (hosts []int32, nhosts int, err error) {
	for len(b) > 0 {
		var run [4]int
		for i := range run {
			v, n := binary.Uvarint(b)
			if n <= 0 || v > uint64(size) {
				return nil, 0, errBadSurvey
			}
			run[i], b = int(v), b[n:]
		}
		first, count, each, repeats := run[0], run[1], run[2], run[3]
		period := count * each
		if first > nhosts || period == 0 || repeats == 0 || repeats > (size-len(hosts))/period {
			return nil, 0, errBadSurvey
		}
		for i := range repeats * period {
			hosts = append(hosts, int32(first+i%period/each))
		}
		nhosts = max(nhosts, first+count)
	}
	if len(hosts) != size {
		return nil, 0, errBadSurvey
	}
	return hosts, nhosts, nil
}
