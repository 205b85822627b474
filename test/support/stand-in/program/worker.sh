# What a kubelet does as it starts: get credentials once, then register its Node.

start_worker() {
  if [ -e "$data_dir/kubelet.conf" ]; then
    [ "$version" != v1.35.1+k0s.0 ] || [ -z "${flag_token_file:-}" ] || decode_token "failed to load the join token"
    read -r _ _ cluster_id <"$data_dir/kubelet.conf"
    use_cluster "$cluster_id"
  elif [ -n "${flag_token_file:-}" ]; then
    redeem_token worker kubelet-bootstrap "failed to bootstrap kubelet client configuration" || get_stuck
    mkdir -p "$data_dir/pki"
    cp "$cluster/ca.crt" "$data_dir/pki/"
    kubelet_server=$join_url
  else
    fail "failed to bootstrap kubelet client configuration: neither regular nor bootstrap kubeconfig files exist \
and no join token given; dunno how to make kubelet authenticate to API server"
  fi
  start_kubelet
  # A worker opens its status socket some seconds after its Node is ready.
  start_warming_up status "${status_seconds:-$((ready_after_seconds * 2))}"
}

# A worker keeps trying the dead token that it has read. Its service stays active, and only a restart helps.
get_stuck() {
  log error "Failed to connect to apiserver: the server has asked for the client to provide credentials" 2>&1
  [ -z "$api_server" ] || stay_resident
  exit 0
}

write_containerd_config() {
  mkdir -p "$root/etc/k0s/containerd.d"
  echo "# k0s_managed=true" >"$root/etc/k0s/containerd.toml"
}

start_kubelet() {
  locate "${flag_kubelet_root_dir:-$data_dir/kubelet}"
  mkdir -p "$data_dir" "$located/pki"
  write_containerd_config
  [ -z "${flag_cri_socket:-}" ] || : >"$root/run/outside-containers"
  # Up to 1.32, a controller's own kubelet joins as a worker does.
  if [ -n "$external_address" ] && is_before 33 0; then kubelet_server=https://$external_address:$api_port; fi
  [ -e "$data_dir/kubelet.conf" ] || {
    echo "# cluster $cluster_id"
    print_kubeconfig default-cluster default-context default-auth "${kubelet_server:-https://localhost:$api_port}" \
      "client-certificate: ${located#"$root"}/pki/kubelet-client-current.pem"
  } >"$data_dir/kubelet.conf"

  node_name=$host_name node_address=$host_address
  for kubelet_flag in ${flag_kubelet_extra_args:-}; do
    case $kubelet_flag in
      --hostname-override=*) node_name=${kubelet_flag#*=} ;;
      --node-labels=*) node_labels=${kubelet_flag#*=} ;;
      --node-ip=*) node_address=${kubelet_flag#*=} ;;
    esac
  done
  lower_case "$node_name"
  node_name=$lowered

  # With a custom provider, bringing a network plugin is up to the user.
  read -r cluster_provider <"$cluster/network-provider"
  set -- "$root"/etc/cni/net.d/*
  if [ "$cluster_provider" != custom ] || [ -e "$1" ]; then has_cni=true; fi

  register_node
  find_node_server
  take_heartbeat
  echo "$host_address $node_address $role ${version%%+*}+k0s $architecture $node_server $heartbeat" >"$cluster/nodes/$node_name"
  [ "$fault" != not-ready-after-restart ] || echo not-ready >"$network/faults/host-$host_address"
  start_warming_up node "${node_seconds:-$ready_after_seconds}"
}

# Sets $node_server to the one controller that this kubelet depends on, or to "-".
find_node_server() {
  node_server=localhost
  while read -r field value; do
    [ "$field" != server: ] || node_server=${value#https://}
  done <"$data_dir/kubelet.conf"
  node_server=${node_server%:*}
  read -r cluster_external <"$cluster/external-address"
  if has_word "localhost $cluster_external" "$node_server"; then node_server=-; fi
}

# Sets $heartbeat to the time in seconds and in RFC 3339. It is the only one of this start, so it must be a later one.
take_heartbeat() {
  format='+%s %Y-%m-%dT%H:%M:%SZ'
  heartbeat=$(date -u "$format")
  read -r _ _ _ _ _ _ previous _ 2>/dev/null <"$cluster/nodes/$node_name" || return 0
  [ "${heartbeat% *}" -gt "$previous" ] ||
    heartbeat=$(date -u -d "@$((previous + 1))" "$format" 2>/dev/null || date -u -r "$((previous + 1))" "$format")
}
