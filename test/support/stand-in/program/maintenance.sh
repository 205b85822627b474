# The kubectl commands that change a cluster, and the pods that a drain disturbs.

# set_schedulable cordon|uncordon NODE
set_schedulable() {
  find_node "$2"
  if [ "$1" = cordon ]; then : >"$cluster/cordons/$2"; else rm -f "$cluster/cordons/$2"; fi
  record_event "$1 $2"
  echo "node/$2 ${1}ed"
}

drain_node() {
  find_node "$1"
  : >"$cluster/cordons/$1"
  event="drain $1"
  for name in $given_flags; do
    has_word "data-dir kubeconfig request-timeout" "$name" && continue
    flag_value "$name"
    if has_word "$known_flags" "$name" && [ "$value" = true ]; then event="$event --$name"; else event="$event --$name=$value"; fi
  done
  record_event "$event"
  [ ! -e "$network/faults/drain-$1" ] || kubectl_fail "error: unable to drain node \"$1\" due to error: \
error when evicting pods/\"web-0\" -n \"default\": global timeout reached: ${flag_timeout:-0s}, continuing command..."
  if read -r evicted 2>/dev/null <"$network/faults/evicted-pods"; then echo "$evicted" >"$cluster/evicted-pods"; fi
  echo "node/$1 drained"
}

# split_taint KEY[=VALUE][:EFFECT]
split_taint() {
  taint_key=${1%%[=:]*} taint_value= taint_effect=
  case $1 in *:*) taint_effect=${1##*:} ;; esac
  case $1 in *=*) taint_value=${1#*=} taint_value=${taint_value%:*} ;; esac
}

read_taints() {
  taints=
  [ ! -e "$cluster/taints/$1" ] || read -r taints <"$cluster/taints/$1"
}

# taint_node NODE TAINT, where a final "-" removes the taint.
taint_node() {
  split_taint "${2%-}"
  key=$taint_key effect=$taint_effect others= found=false
  case $effect/$2 in
    NoSchedule/* | PreferNoSchedule/* | NoExecute/* | /*-) ;;
    *) kubectl_fail "error: invalid taint effect: $effect, unsupported taint effect" ;;
  esac
  find_node "$1"
  read_taints "$1"
  for taint in $taints; do
    split_taint "$taint"
    if [ "$taint_key:$taint_effect" = "$key:${effect:-$taint_effect}" ]; then found=true; else others="$others $taint"; fi
  done
  if [ "$2" != "${2%-}" ]; then
    $found || kubectl_fail "error: taint \"${2%-}\" not found"
    verb=untaint
  else
    ! $found || [ "${flag_overwrite:-false}" = true ] ||
      kubectl_fail "error: node $1 already has $key taint(s) with same effect(s) and --overwrite is false"
    verb=taint others="$others $2"
  fi
  echo "$others" >"$cluster/taints/$1"
  record_event "$verb $1 ${2%-}"
  echo "node/$1 ${verb}ed"
}

delete_node() {
  find_node "$1" || return 0
  rm -f "$cluster/nodes/$1" "$cluster/cordons/$1" "$cluster/taints/$1" "$cluster/labels/$1" "$cluster/annotations/$1"
  record_event "delete-node $1"
  echo "node \"$1\" deleted"
}

delete_control_node() {
  if [ -e "$cluster/control-nodes/$1" ]; then
    rm "$cluster/control-nodes/$1"
    record_event "delete-controlnode $1"
    echo "controlnode.autopilot.k0sproject.io \"$1\" deleted"
  elif [ "${flag_ignore_not_found:-false}" = false ]; then
    kubectl_fail "Error from server (NotFound): controlnodes.autopilot.k0sproject.io \"$1\" not found"
  fi
}

apply_manifest() {
  [ "${flag_filename:-}" = - ] || not_simulated "applying anything but the standard input"
  # The dot protects the final newlines.
  text=$(cat && echo .)
  case $newline$text in
    *"${newline}kind: "* | *'"kind":'*) printf '%s\000' "${text%.}" >>"$cluster/applied" ;;
    *) kubectl_fail 'error: error validating "STDIN": error validating data: kind not set' ;;
  esac
  echo "manifest configured"
}

get_pods() {
  [ "${flag_all_namespaces:-false}$output" = true ] || not_simulated "any list of pods but the table of all namespaces"
  read -r unready 2>/dev/null <"$network/faults/unready-pods" || unready=0
  if read -r evicted polls_left 2>/dev/null <"$cluster/evicted-pods" && [ "$polls_left" -gt 0 ]; then
    echo "$evicted $((polls_left - 1))" >"$cluster/evicted-pods"
    unready=$((unready + evicted))
  fi
  [ "${flag_no_headers:-false}" = true ] || echo "NAMESPACE   NAME   READY   STATUS   RESTARTS   AGE"
  echo "default   migrate-0   0/1   Completed   0   1m"
  while [ "$unready" -gt 0 ]; do
    echo "default   web-$unready   0/1   Pending   0   1m"
    unready=$((unready - 1))
  done
  echo "kube-system   coredns-0   1/1   Running   1 (30s ago)   1m"
}
