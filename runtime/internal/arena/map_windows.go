package arena

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func mapSegment(n int) (*Segment, error) {
	addr, err := windows.VirtualAlloc(0, uintptr(n), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	return &Segment{Memory: unsafe.Slice(*(**byte)(unsafe.Pointer(&addr)), n), File: -1}, nil
}

// release gives whole pages back to the system. They read as zeros afterwards.
func (*Segment) release(pages []byte) error {
	if err := windows.VirtualFree(address(pages), uintptr(len(pages)), windows.MEM_DECOMMIT); err != nil {
		return err
	}
	_, err := windows.VirtualAlloc(address(pages), uintptr(len(pages)), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return err
}
