#!/bin/sh
# The first process of a site: two hosts, alpha and beta, joined by a management
# network (mgmt, 10.77.0.0/24) and a data network (data, 10.77.1.0/24).
# The site ends with this script's standard input.
set -eu
mount --make-rprivate /
mount -t proc proc /proc
mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /dev/shm
printf '127.0.0.1 localhost\n10.77.0.1 alpha\n10.77.0.2 beta\n' >/run/hosts
mount --bind /run/hosts /etc/hosts

ip netns add alpha
ip netns add beta
for link in mgmt data; do
	ip -n alpha link add name $link type veth peer name $link netns beta
done
n=1
for host in alpha beta; do
	ip -n $host addr add 10.77.0.$n/24 dev mgmt
	ip -n $host addr add 10.77.1.$n/24 dev data
	for link in lo mgmt data; do
		ip -n $host link set dev $link up
	done
	n=2
done
# A link takes a moment to report its carrier, and UCX passes over it until then.
for host in alpha beta; do
	until [ "$(ip -n $host -brief link | grep -c ' UP ')" = 2 ]; do sleep 0.05; done
done
echo ready
cat >/dev/null
