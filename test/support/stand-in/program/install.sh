# k0s install and k0s reset.

install_service() {
  role=$1
  shift
  if [ "$role" = controller ]; then
    parse_flags "$controller_flags env= force help" "$@"
  else
    parse_flags "$worker_flags env= force help" "$@"
  fi
  refuse_operands "install $role"
  [ "${flag_help:-false}" = false ] || return 0
  require_root
  [ "$role" = worker ] || read_node_config

  find_unit
  [ ! -e "$unit" ] || [ "${flag_force:-false}" = true ] ||
    fail "failed to install $role service: Init already exists: $unit"
  executable=${0#"$root"}
  if [ "$init" = systemd ]; then
    print_unit >"$unit"
    systemctl enable "k0s$role.service" 2>/dev/null && systemctl daemon-reload
  else
    print_openrc_script >"$unit"
    chmod 755 "$unit"
  fi
}

find_unit() {
  init=systemd unit=$root/etc/systemd/system/k0s$role.service
  [ -d "$root/run/systemd/system" ] || init=openrc unit=$root/etc/init.d/k0s$role
}

# Sets $command_line for systemd and $command_args for OpenRC.
# Flags and labels come sorted, and as --name=value. Paths are written as the host sees them.
list_arguments() {
  command_line="$executable $role" command_args="'$role' "
  for name in $(printf '%s\n' $given_flags | LC_ALL=C sort); do
    has_word "env force" "$name" && continue
    flag_value "$name"
    [ "$name" != labels ] || value=$(echo "$value" | tr , '\n' | LC_ALL=C sort | paste -sd, -)
    replace_all "$value" "$root" ""
    command_args="$command_args'--$name=$replaced' "
    replace_all "$replaced" " " '\x20'
    command_line="$command_line --$name=$replaced"
  done
}

# Like k0s, this escapes nothing.
print_openrc_script() {
  list_arguments
  echo "#!/sbin/openrc-run"
  [ -z "${flag_env:-}" ] || printf %s "$flag_env" | sed 's/^/export /'
  printf '%s\n' "supervisor=supervise-daemon" 'description="k0s - Zero Friction Kubernetes"' "command=$executable" \
    "command_args=\"$command_args\"" "name=${executable##*/}" \
    'supervise_daemon_args="--stdout /var/log/${name}.log --stderr /var/log/${name}.err"' "depend() {"
  is_before 30 3 || echo "	need cgroups"
  printf '%s\n' "	need net" "}"
}

print_unit() {
  list_arguments
  printf '%s\n' "[Unit]" "Description=k0s - Zero Friction Kubernetes" "ConditionFileIsExecutable=$executable" \
    "After=network-online.target" "Wants=network-online.target" "" "[Service]" "ExecStart=$command_line"
  [ -z "${flag_env:-}" ] || printf %s "$flag_env" | sed 's/.*/Environment="&"/'
  if is_before 30 1; then echo RestartSec=120; else echo RestartSec=10; fi
  printf '%s\n' "KillMode=process" "Restart=always" "" "[Install]" "WantedBy=multi-user.target"
}

# Like k0s, this leaves the binary, /etc/k0s, the Node and the etcd member behind.
# It even adds to /etc/k0s, because it starts containerd to look for containers.
reset_host() {
  parse_flags "$common_flags config= cri-socket= kubelet-root-dir=" "$@"
  refuse_operands reset
  require_root
  if is_running; then fail "k0s seems to be running, please stop k0s before reset"; fi
  find_data_dir
  for role in controller worker; do
    find_unit
    [ -e "$unit" ] || continue
    [ "$init" != systemd ] || systemctl disable "k0s$role.service" 2>/dev/null
    rm -f "$unit"
    [ "$init" != systemd ] || systemctl daemon-reload
  done
  write_containerd_config
  [ -z "${flag_cri_socket:-}" ] || rm -f "$root/run/outside-containers"
  locate "${flag_kubelet_root_dir:-$data_dir/kubelet}"
  rm -rf "$located" "$data_dir" "$run_dir"
  log warning "To ensure a full reset, a node reboot is recommended."
}
