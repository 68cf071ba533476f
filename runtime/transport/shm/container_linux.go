package shm

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// A rootless container gives each rank a user namespace of its own, and ranks then can't open each
// other's files through /proc. Such a rank has abstract sockets instead, which vanish with it too.

func inUserNamespace() bool {
	ids, err := os.ReadFile("/proc/self/uid_map")
	return err == nil && strings.Join(strings.Fields(string(ids)), " ") != "0 0 4294967295"
}

// socketName returns the name of the socket that stands for the file.
func (d descriptor) socketName() string { return fmt.Sprintf("@mpivet-shm-%d-%d", d.Process, d.Inode) }

// newSocketLifeline returns a socket that listens and never accepts. A call to it
// succeeds even while the rank is stopped, and is reset when the rank ends.
func newSocketLifeline() (d descriptor, err error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return d, os.NewSyscallError("socket", err)
	}
	if d, err = describe(fd); err == nil {
		err = os.NewSyscallError("bind", unix.Bind(fd, &unix.SockaddrUnix{Name: d.socketName()}))
	}
	if err == nil {
		err = os.NewSyscallError("listen", unix.Listen(fd, maxRanks))
	}
	if err != nil {
		unix.Close(fd)
	}
	return d, err
}

func (d descriptor) callSocketLifeline() (io.ReadCloser, error) {
	conn, err := net.Dial("unix", d.socketName())
	if errors.Is(err, unix.ECONNREFUSED) {
		err = &os.PathError{Op: "connect", Path: d.socketName(), Err: unix.ENOENT}
	}
	return conn, err
}

// ticket is what a rank shows to get the segment, since any process of the host can call.
func ticket(secret []byte) []byte {
	mac := hmac.New(sha256.New, secret)
	io.WriteString(mac, "shm segment")
	return mac.Sum(nil)
}

// offer gives a file of this process to each caller that has the ticket, until it is closed.
func (d descriptor) offer(ticket []byte) (io.Closer, error) {
	l, err := net.ListenUnix("unix", &net.UnixAddr{Name: d.socketName()})
	if err != nil {
		return nil, err
	}
	go func() {
		for conn, err := l.AcceptUnix(); err == nil; conn, err = l.AcceptUnix() {
			go d.handTo(conn, ticket)
		}
	}()
	return l, nil
}

func (d descriptor) handTo(conn *net.UnixConn, ticket []byte) {
	defer conn.Close()
	shown := make([]byte, len(ticket))
	if _, err := io.ReadFull(conn, shown); err == nil && hmac.Equal(shown, ticket) {
		conn.WriteMsgUnix([]byte{0}, unix.UnixRights(int(d.FD)), nil)
	}
}

// fetch gets the file that its owner offers.
func (d descriptor) fetch(ctx context.Context, ticket []byte) (*os.File, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: d.socketName()})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if _, err := conn.Write(ticket); err != nil {
		return nil, err
	}
	control := make([]byte, unix.CmsgSpace(4))
	_, n, _, _, err := conn.ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, err
	}
	if messages, _ := unix.ParseSocketControlMessage(control[:n]); len(messages) == 1 {
		if fds, _ := unix.ParseUnixRights(&messages[0]); len(fds) == 1 {
			return os.NewFile(uintptr(fds[0]), "segment"), nil
		}
	}
	return nil, errors.New("the host's first rank sent no file")
}
