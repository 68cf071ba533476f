#!/bin/sh
# on.sh HOST PROGRAM ARGS... runs a program on a host of the site.
host=$1
shift
exec ip netns exec "$host" unshare --uts \
	sh -c 'hostname "$0" && exec "$@"' "$host" "$@"
