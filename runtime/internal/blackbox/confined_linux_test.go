package blackbox_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
	"golang.org/x/sys/unix"
)

// confineVar holds a limit that a rank puts on itself before it starts, such as "kill memfd_create".
const confineVar = "BLACKBOX_CONFINE"

func init() {
	programs["confined"] = longMessages
	switch action, name, _ := strings.Cut(os.Getenv(confineVar), " "); action {
	case "kill":
		forbid(name, unix.SECCOMP_RET_KILL_PROCESS)
	case "deny":
		forbid(name, unix.SECCOMP_RET_ERRNO|uint32(unix.EPERM))
	case "limit":
		unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 8 << 20, Max: 8 << 20})
	}
}

func forbid(name string, action uint32) {
	call := map[string]uint32{
		"memfd_create": unix.SYS_MEMFD_CREATE, "process_vm_readv": unix.SYS_PROCESS_VM_READV,
		"process_vm_writev": unix.SYS_PROCESS_VM_WRITEV, "sched_setaffinity": unix.SYS_SCHED_SETAFFINITY,
	}[name]
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: call, Jf: 1},
		{Code: unix.BPF_RET, K: action},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		panic(errno)
	}
}

// longMessages sends from the heap, and from blocks of Alloc below and above the limit on files.
func longMessages(c *mpi.Comm) error {
	want := pattern(large, 0)
	for _, buf := range [][]byte{make([]byte, large), mpi.Alloc[byte](large), mpi.Alloc[byte](16 * large)[:large]} {
		for range 4 {
			if clear(buf); c.Rank() == 0 {
				copy(buf, want)
			}
			if _, err := transfer(c, buf, buf); err != nil || !bytes.Equal(buf, want) {
				return errors.Join(err, errors.New("the message is wrong"))
			}
		}
	}
	return nil
}

func TestConfinedRanks(t *testing.T) {
	for _, limit := range []string{"kill process_vm_readv", "kill process_vm_writev", "kill sched_setaffinity", "deny process_vm_readv", "limit files"} {
		j := startProgram(t, 2, "confined", "MPIVET_TRANSPORT=shm", fmt.Sprint(confineVar, "=", limit))
		j.expect(0)
	}
	for _, limit := range []string{"kill memfd_create", "deny memfd_create"} {
		j := startProgram(t, 2, "confined", "MPIVET_TRANSPORT=", fmt.Sprint(confineVar, "=", limit))
		j.expect(0, "warning: the shm transport can't start.*memfd_create")
	}
}

func TestAllocRefusesWhatTheHeapWould(t *testing.T) {
	size := uint64(8) << 40
	if memory, err := unix.Mmap(-1, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON); err == nil {
		unix.Munmap(memory)
		t.Skip("this kernel overcommits without limit")
	}
	matches(t, testkit.PanicOf(func() { mpi.Alloc[byte](int(size)) }), "mpi.Alloc at .*8796093022208 bytes: cannot allocate memory")
}
