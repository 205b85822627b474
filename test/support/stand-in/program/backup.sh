# k0s backup and k0s restore. The archive holds the cluster's records in place of a database snapshot.

backed_up='admin.crt.base64 admin.key.base64 annotations applied ca.crt ca.crt.base64 ca.key control-nodes cordons
  labels network-provider nodes objects server.crt taints tokens'

make_staging_folder() {
  staging=$(mktemp -d) || exit
  trap 'rm -rf "$staging"' EXIT
}

back_up() {
  parse_flags "$common_flags save-path=" "$@"
  refuse_operands backup
  require_root
  [ "${flag_save_path:-}" = - ] || not_simulated "a backup to anywhere but the standard output"
  is_running || fail "unable to detect cluster status $(status_socket_error)"
  use_local_controller || fail "backup command must be run on the controller node, have \`worker\`"
  has_quorum "$host_address" || fail "failed to create backup on step \`etcd\`: context deadline exceeded"
  find_data_dir
  make_staging_folder
  echo "$cluster_id $storage" >"$staging/identity"
  (cd "$cluster" && cp -R $backed_up "$data_dir/manifests" "$staging/") || exit
  [ ! -e "$run_dir/config" ] || cp "$run_dir/config" "$staging/k0s.yaml"
  if [ "$storage" = etcd ]; then : >"$staging/etcd-snapshot.db"; else : >"$staging/kine-state-backup.db"; fi
  record_event "backup $host_name"
  tar -czf - -C "$staging" .
}

restore_backup() {
  parse_flags "$common_flags config-out=" "$@"
  [ -n "$operands" ] || fail "accepts 1 arg(s), received 0"
  require_root
  if is_running; then fail "k0s seems to be running! k0s must be down during the restore operation."; fi
  find_data_dir
  located=-
  if [ "$operands" != - ]; then
    locate "$operands"
    [ -e "$located" ] || fail "given file $operands does not exist"
  fi
  make_staging_folder
  tar -xzf "$located" -C "$staging" 2>/dev/null && read -r cluster_id storage <"$staging/identity" ||
    fail "failed to unpack backup archive \`$operands\`"
  find_database
  [ ! -e "$database" ] || fail "failed to restore on step \`etcd\`: data-dir \"$data_dir/etcd\" not empty or could not be read"

  use_cluster "$cluster_id"
  mkdir -p "$cluster/databases" "$data_dir"
  (cd "$cluster" && rm -rf $backed_up members && mkdir members) || exit
  (cd "$staging" && cp -R $backed_up "$cluster/" && cp -R manifests "$data_dir/") || exit
  store_controller_data
  : >"$data_dir/restored"
  record_event "restore $host_name"

  [ -e "$staging/k0s.yaml" ] || return 0
  locate "${flag_config_out:-k0s_restored.yaml}"
  if [ "${flag_config_out:-}" = - ]; then cat "$staging/k0s.yaml"; else cp "$staging/k0s.yaml" "$located"; fi
}
