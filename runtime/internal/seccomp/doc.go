// Package seccomp tells which optional system calls a process may make.
//
// A seccomp filter may answer a call by killing the process, as systemd's do by default, and
// can't be read. So under a filter each call is first tried by a child process.
package seccomp
