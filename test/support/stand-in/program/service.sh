# k0s controller and k0s worker, which the service runs, and k0s status, which reports on them.

run_service() {
  role=$1
  shift
  if [ "$role" = controller ]; then parse_flags "$controller_flags" "$@"; else parse_flags "$worker_flags" "$@"; fi
  [ -z "$operands" ] || not_simulated "a token given as an argument"
  if is_running; then fail "failed to initialize runtime config: an instance of k0s is already running"; fi
  read_fault "$host_address"
  [ "$fault" != crash ] || fail "failed to start $role components: this host is set to crash"
  find_data_dir
  single=${flag_single:-false} workloads=true node_name=- has_cni=false
  api_address=- external_address= api_port=6443 join_port=9443 peer_address=- storage=- network_provider=- sans=

  [ "$role $single ${flag_enable_worker:-false}" != "controller false false" ] || workloads=false
  run_pre_flight "$workloads"
  if [ "$role" = worker ]; then
    start_worker
  else
    start_controller
    if $workloads; then start_kubelet; fi
  fi

  record_runtime "$0" "$role" "$@"
  echo "$role $cluster_id $api_address ${external_address:--} $node_name $has_cni" >"$presence"
  record_event "start $host_name"
  log info "Started k0s $role $version"
  # On loopback a service is only its presence file, which end_service removes.
  [ -z "$api_server" ] || stay_resident
}

end_service() {
  peer_at "$host_address" || return 0
  rm -f "$presence"
  use_cluster "$peer_cluster"
  if [ -e "$cluster/members/$host_address" ] && [ "$peer_role" = controller ]; then
    record_loss "stop $host_name"
  else
    record_event "stop $host_name"
  fi
}

# Later commands see what the service started with, even after its config or binary has been replaced.
record_runtime() {
  mkdir -p "$run_dir"
  echo "$data_dir" >"$run_dir/data-dir"
  printf "%s='%s'\n" single "$single" storage "$storage" api_address "$api_address" api_port "$api_port" \
    external_address "$external_address" join_port "$join_port" peer_address "$peer_address" >"$run_dir/settings"
  if [ -e "${config_file:-}" ]; then cp "$config_file" "$run_dir/config"; else rm -f "$run_dir/config"; fi
  print_status "$@" >"$run_dir/status.json"
}

stay_resident() {
  trap 'end_service; kill $! 2>/dev/null' EXIT
  trap 'exit 0' INT TERM
  if [ "$role" = controller ]; then
    $api_server "$network/api-$host_address" "$data_dir" "$api_port" "$join_port" "$host_address" "$api_address" $external_address $sans &
  else
    sleep infinity &
  fi
  wait $!
}

print_status() {
  arguments=
  for argument in "$@"; do
    replace_all "$argument" "$root" ""
    replace_all "$replaced" '\' '\\'
    replace_all "$replaced" '"' '\"'
    arguments="${arguments:+$arguments,$newline}      \"$replaced\""
  done
  # A healthy worker reports a failed probe: it tries to list Nodes, which a kubelet may not.
  cluster_config=null probe_succeeded=$workloads probe_message=
  [ "$role" = controller ] || probe_succeeded=false probe_message="nodes is forbidden"
  [ "$role" = worker ] || cluster_config="{ \"spec\": {
      \"api\": { \"address\": \"$api_address\", \"k0sApiPort\": $join_port, \"port\": $api_port },
      \"storage\": { \"type\": \"$storage\" },
      \"network\": { \"provider\": \"$network_provider\" }
   } }"
  shown_data_dir=${data_dir#"$root"} shown_kubelet_dir=${flag_kubelet_root_dir:-$data_dir/kubelet}
  printf '%s\n' "{
   \"Version\": \"$version\",
   \"Pid\": $$,
   \"PPid\": 0,
   \"Role\": \"$role\",
   \"SysInit\": \"\",
   \"StubFile\": \"\",
   \"Output\": \"\",
   \"Workloads\": $workloads,
   \"SingleNode\": $single,
   \"Args\": [
$arguments
   ],
   \"WorkerToAPIConnectionStatus\": {
      \"Message\": \"$probe_message\",
      \"Success\": $probe_succeeded
   },
   \"ClusterConfig\": $cluster_config,
   \"K0sVars\": {
      \"AdminKubeConfigPath\": \"$shown_data_dir/pki/admin.conf\",
      \"BinDir\": \"$shown_data_dir/bin\",
      \"CertRootDir\": \"$shown_data_dir/pki\",
      \"DataDir\": \"$shown_data_dir\",
      \"KubeletRootDir\": \"${shown_kubelet_dir#"$root"}\",
      \"RunDir\": \"/run/k0s\"
   }
}"
}

has_status_socket() {
  peer_at "$host_address" || return 1
  if [ "$peer_role" = worker ]; then poll status "$host_address"; else poll api "$host_address"; fi
}

status_socket_error() {
  echo "status: can't get \"status\" via \"/run/k0s/status.sock\": Get \"http://localhost/status\": \
dial unix /run/k0s/status.sock: connect: no such file or directory"
}

show_status() {
  parse_flags "debug debugListenOn= out= status-socket= verbose" "$@"
  refuse_operands status
  has_status_socket || fail "$(status_socket_error)"
  [ "${flag_out:-}" = json ] || not_simulated "a status in any format but JSON"
  cat "$run_dir/status.json"
}
