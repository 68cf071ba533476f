#!/bin/sh
# Stands in for ssh between the hosts of the site.
while [ "${1#-}" != "$1" ]; do shift; done
host=$1
shift
exec sh "$(dirname "$0")/on.sh" "$host" sh -c "$*"
