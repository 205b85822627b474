# What hosts can learn from each other. The folder that stands for the network is described in network.ts.

is_running() {
  [ -e "$presence" ]
}

# peer_at ADDRESS succeeds if k0s runs there, and sets the $peer_* variables.
peer_at() {
  read -r peer_role peer_cluster peer_api peer_external peer_node peer_has_cni 2>/dev/null <"$network/running/$1"
}

use_cluster() {
  cluster_id=$1 cluster=$network/clusters/$1
}

has_ended() {
  [ -e "$network/faults/ended-$1" ]
}

# Counts the etcd members into $members, and those that run with valid certificates into $healthy_members.
count_members() {
  members=0 healthy_members=0
  for member in "$cluster"/members/*; do
    [ -e "$member" ] || continue
    members=$((members + 1))
    if peer_at "${member##*/}" && [ "$peer_role $peer_cluster" = "controller $cluster_id" ] && ! has_ended "${member##*/}"; then
      healthy_members=$((healthy_members + 1))
    fi
  done
}

# has_quorum ADDRESS: whether that controller's storage takes writes. A cluster on kine has no members.
has_quorum() {
  count_members
  [ "$members" -eq 0 ] || { [ -e "$cluster/members/$1" ] && [ $((healthy_members * 2)) -gt "$members" ]; }
}

# start_warming_up api|node|status SECONDS
start_warming_up() {
  ready_at=0
  [ "$2" -eq 0 ] || ready_at=$(($(date +%s) + $2))
  echo "$ready_after_polls $ready_at" >"$network/warming/$1-$host_address"
}

# poll api|node|status ADDRESS succeeds once that part has warmed up. Asking counts as a poll.
poll() {
  read -r polls_left ready_at 2>/dev/null <"$network/warming/$1-$2" || return 1
  if [ "$polls_left" -gt 0 ]; then
    echo "$((polls_left - 1)) $ready_at" >"$network/warming/$1-$2"
    return 1
  fi
  [ "$ready_at" -eq 0 ] || [ "$(date +%s)" -ge "$ready_at" ]
}

# Selects the cluster of this host's running controller, and the settings that it started with.
use_local_controller() {
  peer_at "$host_address" && [ "$peer_role" = controller ] || return 1
  use_cluster "$peer_cluster"
  . "$run_dir/settings"
}

# reach HOST selects the cluster whose controller answers there, and sets $reached to that controller.
reach() {
  # Hosts share a loopback address here, but a real one would only reach itself.
  case $1 in 127.0.* | localhost) return 1 ;; esac
  for peer in "$network"/running/*; do
    reached=${peer##*/}
    if peer_at "$reached" && [ "$peer_role" = controller ] && has_word "$reached $peer_api $peer_external" "$1"; then
      use_cluster "$peer_cluster"
      return 0
    fi
  done
  return 1
}

record_event() {
  echo "$1" >>"$cluster/events"
}

# Records an event that has taken an etcd member away.
record_loss() {
  count_members
  if [ $((healthy_members * 2)) -gt "$members" ]; then record_event "$1"; else record_event "$1 quorum-lost"; fi
}

# read_fault ADDRESS sets $fault to what a test has broken on that host.
read_fault() {
  read -r fault 2>/dev/null <"$network/faults/host-$1" || fault=
}
