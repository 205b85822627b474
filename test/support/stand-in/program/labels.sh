# A Node's labels and annotations, and what a kubelet registers it with.

# set_entry FILE KEY[=VALUE] keeps a line for each key. KEY- removes it.
set_entry() {
  case $2 in *=*) entry_key=${2%%=*} ;; *) entry_key=${2%-} ;; esac
  kept=
  [ ! -e "$1" ] || while IFS= read -r entry; do
    [ "${entry%%=*}" = "$entry_key" ] || kept=$kept$entry$newline
  done <"$1"
  case $2 in *=*) kept=$kept$2$newline ;; esac
  printf %s "$kept" >"$1"
}

# label_node NODE CHANGE...
label_node() {
  find_node "$1"
  entries=$cluster/labels/$1
  record_event "label $1"
  shift
  for change; do set_entry "$entries" "$change"; done
}

# Only a Node that is not there yet gets the kubelet's labels and taints.
register_node() {
  replace_all "${node_labels-${flag_labels:-}}" , " "
  for label in $replaced; do
    case $label in
      node-role.kubernetes.io/*) fail "unknown 'kubernetes.io' or 'k8s.io' labels specified with --node-labels: [${label%%=*}]" ;;
    esac
    [ -e "$cluster/nodes/$node_name" ] || set_entry "$cluster/labels/$node_name" "$label"
  done
  [ ! -e "$cluster/nodes/$node_name" ] || return 0
  replace_all "${flag_taints:-}" , " "
  if [ "$role $single ${flag_no_taints:-false}" = "controller false false" ]; then
    if is_before 33 0; then replaced="$replaced node-role.kubernetes.io/master:NoSchedule"
    else replaced="$replaced node-role.kubernetes.io/control-plane:NoSchedule"; fi
  fi
  echo "$replaced" >"$cluster/taints/$node_name"
}

# Sets $labels to the members of a JSON object.
read_labels() {
  labels=
  [ ! -e "$cluster/labels/$1" ] || while IFS= read -r entry; do
    labels="${labels:+$labels,}\"${entry%%=*}\":\"${entry#*=}\""
  done <"$cluster/labels/$1"
}

# The columns that Slipway's survey asks for.
print_node_facts() {
  describe_node_spec "$1"
  read_labels "$1"
  cordoned= managed=
  [ ! -e "$cluster/cordons/$1" ] || cordoned=true
  [ ! -e "$cluster/annotations/$1" ] || read -r managed <"$cluster/annotations/$1"
  printf '%s\t%s\t%s\t{%s}\t%s\t%s\n' "$1" "$ready" "$cordoned" "$labels" "${taint_list:+[$taint_list]}" "${managed#*=}"
}
