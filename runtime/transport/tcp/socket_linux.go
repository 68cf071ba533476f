package tcp

import (
	"io"
	"net"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// An epoller keeps the sockets out of Go's own poller, which would wake a thread for every
// frame while the rank is polling anyway. Go watches only the outer set, whose entries
// fire once when asked: the inner set, after arm, and the sockets that await room.
type epoller struct {
	inner, outer int
	outerFile    *os.File
	stopped      chan struct{}
	events       [64]unix.EpollEvent
	peers        sync.Map // by rank
}

// innerSet marks the inner set's event. Other events carry a rank.
const innerSet = -1

func newPoller(wake func()) (_ poller, err error) {
	ep := &epoller{stopped: make(chan struct{})}
	if ep.inner, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC); err != nil {
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	if ep.outer, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC); err != nil {
		unix.Close(ep.inner)
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	unix.SetNonblock(ep.outer, true) // so that NewFile hands it to Go's poller
	ep.outerFile = os.NewFile(uintptr(ep.outer), "epoll")
	go ep.watch(wake)
	if err := control(ep.outer, unix.EPOLL_CTL_ADD, ep.inner, unix.EPOLLONESHOT, innerSet); err != nil {
		ep.close()
		return nil, err
	}
	return ep, nil
}

func control(set, op, fd int, events uint32, label int) error {
	return os.NewSyscallError("epoll_ctl", unix.EpollCtl(set, op, fd, &unix.EpollEvent{Events: events, Fd: int32(label)}))
}

func (ep *epoller) peer(rank int32) *peer {
	p, _ := ep.peers.Load(int(rank))
	return p.(*peer)
}

func (ep *epoller) watch(wake func()) {
	defer close(ep.stopped)
	var events [16]unix.EpollEvent
	raw, _ := ep.outerFile.SyscallConn()
	raw.Read(func(uintptr) (done bool) {
		for {
			n, err := unix.EpollWait(ep.outer, events[:], 0)
			for _, event := range events[:max(n, 0)] {
				if event.Fd == innerSet {
					wake()
				} else {
					ep.peer(event.Fd).hasRoom()
				}
			}
			if n < len(events) && err != unix.EINTR {
				return false
			}
		}
	})
}

func (ep *epoller) adopt(conn *net.TCPConn, p *peer) (socket, error) {
	defer conn.Close()
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	s := &fdSocket{poller: ep, rank: p.rank}
	if closed := raw.Control(func(fd uintptr) { s.fd, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) }); closed != nil {
		return nil, closed
	}
	if err != nil {
		return nil, os.NewSyscallError("dup", err)
	}
	ep.peers.Store(p.rank, p)
	if err = control(ep.inner, unix.EPOLL_CTL_ADD, s.fd, unix.EPOLLIN, p.rank); err == nil {
		err = control(ep.outer, unix.EPOLL_CTL_ADD, s.fd, unix.EPOLLONESHOT, p.rank)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (ep *epoller) readable(_, ready []*peer) []*peer {
	n, _ := unix.EpollWait(ep.inner, ep.events[:], 0)
	for _, event := range ep.events[:max(n, 0)] {
		if p := ep.peer(event.Fd); p.isOpen { // else the news of it comes first
			ready = append(ready, p)
		}
	}
	return ready
}

func (ep *epoller) arm([]*peer) bool {
	return control(ep.outer, unix.EPOLL_CTL_MOD, ep.inner, unix.EPOLLIN|unix.EPOLLONESHOT, innerSet) == nil
}

func (ep *epoller) close() {
	ep.outerFile.Close()
	<-ep.stopped
	unix.Close(ep.inner)
}

// An fdSocket is a nonblocking descriptor.
type fdSocket struct {
	poller   *epoller
	fd, rank int
}

func (s *fdSocket) read(b []byte) (int, error) {
	n, err := unix.Read(s.fd, b)
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return outcome(n, err)
}

func (s *fdSocket) write(head, body []byte) (int, error) {
	return outcome(unix.Writev(s.fd, [][]byte{head, body}))
}

func outcome(n int, err error) (int, error) {
	if err == unix.EAGAIN || err == unix.EINTR {
		return 0, nil
	}
	return max(n, 0), err
}

func (s *fdSocket) awaitRoom() {
	control(s.poller.outer, unix.EPOLL_CTL_MOD, s.fd, unix.EPOLLOUT|unix.EPOLLONESHOT, s.rank)
}

func (s *fdSocket) delivered() bool {
	unacknowledged, err := unix.IoctlGetInt(s.fd, unix.SIOCOUTQ)
	return unacknowledged == 0 || err != nil
}

// close leaves the sets first, since a child between fork and exec keeps the socket in them.
func (s *fdSocket) close() {
	control(s.poller.inner, unix.EPOLL_CTL_DEL, s.fd, 0, 0)
	control(s.poller.outer, unix.EPOLL_CTL_DEL, s.fd, 0, 0)
	unix.Close(s.fd)
}

// boundRetries makes the connection fail when data stays unacknowledged for timeout, unless that is 0.
func boundRetries(conn *net.TCPConn, timeout time.Duration) {
	if raw, err := conn.SyscallConn(); err == nil {
		raw.Control(func(fd uintptr) {
			unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_USER_TIMEOUT, int(timeout.Milliseconds()))
		})
	}
}
