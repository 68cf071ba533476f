package launch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
)

// placeKey is the first key that every rank puts: its host's identity, and its cores.
const placeKey = "place"

const identitySize = 16

// hostIdentity tells apart places between which shared memory or loopback would not work.
// The launchers' own maps of ranks to nodes vary in form, and don't know of containers.
func hostIdentity() [identitySize]byte {
	name, _ := os.Hostname()
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	network, _ := os.Readlink("/proc/self/ns/net")
	processes, _ := os.Readlink("/proc/self/ns/pid")
	sum := sha256.Sum256([]byte(name + "\x00" + string(boot) + network + processes))
	return [identitySize]byte(sum[:])
}

// survey makes a Job from a launcher's client. Every rank publishes its place, and rank 0 alone
// reads them all, then publishes a secret, each host's number of cores and the map of hosts.
func survey(ctx context.Context, c Client, host [identitySize]byte, own coreSet) (*Job, error) {
	job := &Job{client: c, nhosts: 1}
	if err := job.Put(placeKey, append(host[:], own...)); err != nil {
		return job, err
	}
	if err := job.Fence(ctx); err != nil {
		missing, isMissing := errors.AsType[*MissingError](err)
		if caller, ok := c.(RollCaller); ok && isMissing {
			missing.Ranks = callRoll(caller)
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
	value, err := job.Get(0, "survey")
	if err != nil {
		return job, err
	}
	return job, job.adoptSurvey(value)
}

// A surveyResult is what rank 0 publishes.
type surveyResult struct {
	Secret []byte
	Hosts  []byte      // from encodeHosts
	Cores  int         // of host 0
	Unlike map[int]int `json:",omitempty"` // the cores of the hosts that have another number
}

func (j *Job) publishSurvey() error {
	identities := make([]string, j.Size())
	coresOf := map[string]coreSet{}
	for rank := range identities {
		place, err := j.Get(rank, placeKey)
		if err != nil {
			return err
		}
		if len(place) <= identitySize {
			return errBadSurvey
		}
		host := string(place[:identitySize])
		identities[rank], coresOf[host] = host, coresOf[host].union(place[identitySize:])
	}
	hosts, _ := numberHosts(identities)
	result := surveyResult{newSecret(), encodeHosts(hosts), coresOf[identities[0]].count(), map[int]int{}}
	for rank, host := range hosts {
		if n := coresOf[identities[rank]].count(); n != result.Cores {
			result.Unlike[int(host)] = n
		}
	}
	value, _ := json.Marshal(result)
	return j.Put("survey", value)
}

func (j *Job) adoptSurvey(value []byte) (err error) {
	var result surveyResult
	if json.Unmarshal(value, &result) != nil || len(result.Secret) != secretSize {
		return errBadSurvey
	}
	if j.hosts, j.nhosts, err = decodeHosts(result.Hosts, j.Size()); err != nil {
		return err
	}
	own := j.Host(j.Rank())
	j.secret, j.cores = result.Secret, cmp.Or(result.Unlike[own], result.Cores)
	for rank := range j.hosts {
		if j.Host(rank) == own {
			j.local = append(j.local, rank)
		}
	}
	return nil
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
