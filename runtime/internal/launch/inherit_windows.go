package launch

import (
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

// inherit takes over a pipe or socket that the launcher left open for this process.
func inherit(handle uintptr, _ os.FileMode) (*os.File, error) {
	if err := windows.SetHandleInformation(windows.Handle(handle), windows.HANDLE_FLAG_INHERIT, 0); err != nil {
		return nil, fmt.Errorf("handle %d is not the one that it passed: %w", handle, err)
	}
	return os.NewFile(handle, "launcher"), nil
}
