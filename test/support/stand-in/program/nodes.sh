# Nodes, as kubectl shows them.

find_node() {
  [ -e "$cluster/nodes/$1" ] || kubectl_fail "Error from server (NotFound): nodes \"$1\" not found"
}

get_node() {
  print_node_heading
  print_node "$1"
}

get_nodes() {
  set -- "$cluster"/nodes/*
  [ -e "$1" ] || shift
  if [ "$output" = json ]; then
    printf '{\n    "apiVersion": "v1",\n    "items": ['
    separator=
    for node; do
      printf %s "$separator"
      print_node "${node##*/}"
      separator=,
    done
    printf '],\n    "kind": "List",\n    "metadata": {\n        "resourceVersion": ""\n    }\n}\n'
  elif [ $# -eq 0 ]; then
    [ -n "$output" ] || echo "No resources found" >&2
  else
    print_node_heading
    for node; do print_node "${node##*/}"; done
  fi
}

print_node_heading() {
  [ -n "$output" ] || [ "${flag_no_headers:-false}" = true ] || echo "NAME   STATUS   ROLES   AGE   VERSION"
}

# Whether a kubelet's server is a running controller of this cluster. "-" stands for a server that always answers.
is_served_by() {
  [ "$1" != - ] || return 0
  for peer in "$cluster"/databases/*; do
    peer_at "${peer##*/}" && [ "$peer_role $peer_cluster" = "controller $cluster_id" ] || continue
    if has_word "${peer##*/} $peer_api" "$1"; then return 0; fi
  done
  return 1
}

# Sets $ready for the Node whose record was just read. Keep it in step with readiness() in network.ts.
judge_node() {
  ready=Unknown
  if ! peer_at "$node_host" || [ "$peer_cluster $peer_node" != "$cluster_id $1" ]; then
    [ ! -e "$network/faults/stale-nodes" ] || ready=True
    return
  fi
  node_has_cni=$peer_has_cni
  is_served_by "$node_server" || return 0
  read_fault "$node_host"
  if poll node "$node_host" && [ "$node_has_cni" = true ] && [ "$fault" != not-ready ]; then ready=True; else ready=False; fi
}

print_node() {
  read -r node_host node_address node_role kubelet_version node_architecture node_server _ heartbeat <"$cluster/nodes/$1"
  judge_node "$1"
  case $output in
    "jsonpath={range .items"*.metadata.labels*) print_node_facts "$1" ;;
    json) print_node_json "$1" ;;
    "") print_node_row "$1" ;;
    *) not_simulated "the output format \"$output\" for nodes" ;;
  esac
}

print_node_row() {
  shown_status=NotReady shown_roles="<none>"
  [ "$ready" != True ] || shown_status=Ready
  [ ! -e "$cluster/cordons/$1" ] || shown_status=$shown_status,SchedulingDisabled
  [ "$node_role" = worker ] || shown_roles=control-plane
  echo "$1   $shown_status   $shown_roles   1m   $kubelet_version"
}

describe_node_spec() {
  node_spec=
  read_taints "$1"
  for taint in $taints; do
    split_taint "$taint"
    [ -z "$taint_value" ] || taint_value=", \"value\": \"$taint_value\""
    node_spec="${node_spec:+$node_spec, }{ \"effect\": \"$taint_effect\", \"key\": \"$taint_key\"$taint_value }"
  done
  taint_list=$node_spec
  [ -z "$node_spec" ] || node_spec="\"taints\": [$node_spec]"
  [ ! -e "$cluster/cordons/$1" ] || node_spec="${node_spec:+$node_spec, }\"unschedulable\": true"
}

print_node_json() {
  describe_node_spec "$1"
  read_labels "$1"
  role_label=${labels:+, $labels}
  [ "$node_role" = worker ] || role_label=$role_label', "node-role.kubernetes.io/control-plane": "true"'
  echo "{
    \"apiVersion\": \"v1\",
    \"kind\": \"Node\",
    \"metadata\": {
        \"labels\": { \"kubernetes.io/arch\": \"$node_architecture\", \"kubernetes.io/hostname\": \"$1\"$role_label },
        \"name\": \"$1\"
    },
    \"spec\": {$node_spec},
    \"status\": {
        \"addresses\": [
            { \"address\": \"$node_address\", \"type\": \"InternalIP\" },
            { \"address\": \"$1\", \"type\": \"Hostname\" }
        ],
        \"conditions\": [
            { \"reason\": \"KubeletHasSufficientMemory\", \"status\": \"False\", \"type\": \"MemoryPressure\" },
            { \"lastHeartbeatTime\": \"$heartbeat\", \"status\": \"$ready\", \"type\": \"Ready\" }
        ],
        \"nodeInfo\": { \"architecture\": \"$node_architecture\", \"kubeletVersion\": \"$kubelet_version\" }
    }
}"
}
