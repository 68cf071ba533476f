//go:build !linux

package tcp

import (
	"net"
	"time"
)

var newPoller = newPumpPoller

// boundRetries has no portable form. The system's own bound applies.
func boundRetries(*net.TCPConn, time.Duration) {}
