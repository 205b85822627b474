# What a controller does as it starts: resume from its data, join with a token, or found a cluster.

components='applier-manager autopilot control-api coredns csr-approver endpoint-reconciler helm konnectivity-server
  kube-controller-manager kube-proxy kube-scheduler metrics-server network-provider node-role system-rbac
  update-prober windows-node worker-config'

start_controller() {
  replace_all "${flag_disable_components:-}" , " "
  for component in $replaced; do
    has_word "$components" "$component" || fail "unknown component $component"
  done
  read_node_config
  find_database

  if [ -e "$database" ]; then
    read -r cluster_id <"$database"
    use_cluster "$cluster_id"
    if [ -e "$data_dir/restored" ]; then rm "$data_dir/restored" && become_member; fi
  else
    if [ -n "${flag_token_file:-}" ]; then join_cluster; else found_cluster; fi
    store_controller_data
    become_member
  fi
  keeps_certificate server || { cp "$cluster/server.crt" "$data_dir/pki/" && rm -f "$network/faults/ended-$host_address"; }
  lower_case "$host_name"
  : >"$cluster/control-nodes/$lowered"
  echo "$external_address" >"$cluster/external-address"
  echo "${version%%+*}+k0s" >"$cluster/version"
  local_api=localhost:$api_port
  [ "$binds_one_address" = false ] || local_api=$api_address:$api_port
  echo "$local_api localhost 127.0.0.1 $host_address $api_address $external_address $sans" >"$network/listening/$host_address"
  print_admin_kubeconfig "https://$local_api" >"$data_dir/pki/admin.conf"
  api_seconds=${first_api_seconds:-}
  [ -z "${flag_token_file:-}" ] || api_seconds=${joined_api_seconds:-}
  start_warming_up api "${api_seconds:-$ready_after_seconds}"
}

find_database() {
  database=$data_dir/etcd/member/snap/db
  [ "$storage" = etcd ] || database=$data_dir/db/state.db
}

found_cluster() {
  for spare in "$network"/spare/*; do
    # Another host may take the same one first.
    mv "$spare" "$network/clusters/" 2>/dev/null || continue
    use_cluster "${spare##*/}"
    echo "$network_provider" >"$cluster/network-provider"
    return
  done
  fail "the stand-in has run out of certificate authorities"
}

join_cluster() {
  redeem_token controller controller-bootstrap "failed to join controller" ||
    fail "failed to join controller: failed to join existing cluster via $join_url: 401 Unauthorized"
  context="failed to start controller node components: failed to sync etcd config"
  [ "$healthy_members" -eq "$members" ] || fail "$context: etcdserver: unhealthy cluster"
  for member in "$cluster"/members/*; do
    read -r _ member_address <"$member"
    [ "$member_address" != "$peer_address" ] || fail "$context: etcdserver: Peer URLs already exists"
  done
}

store_controller_data() {
  mkdir -p "${database%/*}" "$data_dir/pki" "$data_dir/manifests"
  cp "$cluster/ca.crt" "$cluster/ca.key" "$data_dir/pki/"
  echo "$cluster_id" >"$database"
  echo "$database" >"$cluster/databases/$host_address"
}

become_member() {
  [ "$storage" != etcd ] || echo "$host_name $peer_address" >"$cluster/members/$host_address"
}
