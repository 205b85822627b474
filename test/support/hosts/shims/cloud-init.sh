#!/bin/sh
# cloud-init status --wait
[ ! -e "$HOST_ROOT/run/cloud-init-failed" ] || { echo "status: error" && exit 1; }
echo "status: done"
