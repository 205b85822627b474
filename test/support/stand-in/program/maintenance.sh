# The kubectl commands with which a test changes a Node by hand.

# set_schedulable cordon|uncordon NODE
set_schedulable() {
  find_node "$2"
  if [ "$1" = cordon ]; then : >"$cluster/cordons/$2"; else rm -f "$cluster/cordons/$2"; fi
  record_event "$1 $2"
  echo "node/$2 ${1}ed"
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
