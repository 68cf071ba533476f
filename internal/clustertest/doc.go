// Package clustertest tests the runtime under the real Hydra, Open MPI and Slurm, and across
// two hosts made of network namespaces. It has only tests, which need Linux and root:
//
//	go test -tags integration ./internal/clustertest
//
// Each test builds a site in namespaces of its own. No traffic leaves a site, and its
// daemons, ranks, sockets and mounts end with the test, even one that is killed.
package clustertest
