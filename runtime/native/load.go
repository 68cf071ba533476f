//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/mpivet/mpivet/internal/settings"
	"golang.org/x/sys/unix"
)

// A library is a loaded shared library. It is never unloaded.
type library struct {
	name    string
	handle  uintptr
	missing []string // the functions that were asked for in vain
}

// everything finds symbols as the dynamic linker does for C code.
var everything = &library{handle: purego.RTLD_DEFAULT}

// loaded returns the library that already gives the process a symbol, or nil.
func loaded(symbol string) *library {
	address := everything.symbol(symbol)
	if address == 0 {
		return nil
	}
	var info struct { // a Dl_info
		file *byte
		_    [3]uintptr
	}
	purego.SyscallN(everything.symbol("dladdr"), address, uintptr(unsafe.Pointer(&info)))
	return &library{name: unix.BytePtrToString(info.file), handle: purego.RTLD_DEFAULT}
}

// load loads the library that the setting names, or else the first of names that loads,
// looking beside the launcher before asking the system.
func load(what string, setting settings.Entry, names []string) (*library, error) {
	if name := setting.Text(); name != "" {
		lib, err := dlopen(name)
		if err != nil {
			return nil, fmt.Errorf("can't load %s, which %s names: %w", name, setting.Name, err)
		}
		return lib, nil
	}
	var candidates, failures []string
	for _, dir := range launcherLibraryDirs() {
		for _, name := range names {
			if path := filepath.Join(dir, name); exists(path) {
				candidates = append(candidates, path)
			}
		}
	}
	isPlugin := func(name string) bool { return name != filepath.Base(name) }
	for _, name := range append(candidates, slices.DeleteFunc(slices.Clone(names), isPlugin)...) {
		lib, err := dlopen(name)
		if err == nil {
			return lib, nil
		}
		failures = append(failures, err.Error())
	}
	return nil, fmt.Errorf("can't find %s; install it, load its environment module, or set %s to its path:\n\t%s",
		what, setting.Name, strings.Join(failures, "\n\t"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func dlopen(name string) (*library, error) {
	defer saveSignals().restore()
	runtime.LockOSThread() // the reason for a failure is kept by thread
	defer runtime.UnlockOSThread()
	// The libraries' own plugins expect their symbols to be global.
	handle, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_GLOBAL)
	return &library{name: name, handle: handle}, err
}

// sharedName returns the file name of a library with a given version of its ABI.
func sharedName(base string, version int) string {
	if runtime.GOOS == "darwin" {
		return fmt.Sprintf("%s.%d.dylib", base, version)
	}
	return fmt.Sprintf("%s.so.%d", base, version)
}

// launcherPrograms are the programs that are a rank's parent under Open MPI and MPICH.
var launcherPrograms = []string{"orterun", "orted", "prte", "prted", "prterun", "hydra_pmi_proxy"}

// launcherLibraryDirs returns the library folders of the installation that started this
// process. Launchers don't export them, and a host may have several installations.
func launcherLibraryDirs() []string {
	for pid := os.Getppid(); pid > 1; pid = parentOf(pid) {
		exe, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
		if slices.Contains(launcherPrograms, filepath.Base(exe)) {
			prefix := filepath.Dir(filepath.Dir(exe))
			return []string{filepath.Join(prefix, "lib"), filepath.Join(prefix, "lib64")}
		}
	}
	return nil
}

// parentOf returns a process's parent, or 0 if that can't be read.
func parentOf(pid int) (parent int) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	var state string
	fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent)
	return parent
}

// symbol returns a symbol's address, or 0.
func (l *library) symbol(name string) uintptr {
	address, _ := purego.Dlsym(l.handle, name)
	return address
}

// need is like symbol, but a missing symbol makes check fail.
func (l *library) need(name string) uintptr {
	address := l.symbol(name)
	if address == 0 {
		l.missing = append(l.missing, name)
	}
	return address
}

// bind makes the function that fn points to call the named one.
func (l *library) bind(fn any, name string) {
	if address := l.need(name); address != 0 {
		purego.RegisterFunc(fn, address)
	}
}

func (l *library) check(what string) error {
	if l.missing != nil {
		return fmt.Errorf("%s is not %s: it has no %s", l.name, what, l.missing[0])
	}
	return nil
}
