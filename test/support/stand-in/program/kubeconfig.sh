# Kubeconfigs, laid out as client-go writes them.

# print_kubeconfig CLUSTER CONTEXT USER SERVER CREDENTIAL_LINES...
print_kubeconfig() {
  read -r authority <"$cluster/ca.crt.base64"
  printf '%s\n' "apiVersion: v1" "clusters:" "- cluster:" "    certificate-authority-data: $authority" \
    "    server: $4" "  name: $1" "contexts:" "- context:" "    cluster: $1" "    user: $3" "  name: $2" \
    "current-context: $2" "kind: Config" "users:" "- name: $3" "  user:"
  shift 4
  printf '    %s\n' "$@"
}

print_admin_kubeconfig() {
  read -r certificate <"$cluster/admin.crt.base64"
  read -r key <"$cluster/admin.key.base64"
  print_kubeconfig local Default user "$1" "client-certificate-data: $certificate" "client-key-data: $key"
}

# Only reads files, so it works while k0s is stopped.
kubeconfig_admin() {
  parse_flags "$common_flags" "$@"
  refuse_operands "kubeconfig admin"
  find_data_dir
  [ -e "$data_dir/pki/admin.conf" ] ||
    fail "admin config \"$data_dir/pki/admin.conf\" not found, check if the control plane is initialized on this node"
  use_local_controller || read_node_config
  sed "s|server: https://.*|server: https://${external_address:-$api_address}:$api_port|" \
    "$data_dir/pki/admin.conf"
}
