# Join tokens: a gzipped kubeconfig in base64, whose credential is a bootstrap token.

token_create() {
  parse_flags "$common_flags expiry= role= wait" "$@"
  refuse_operands "token create"
  role=${flag_role:-worker}
  has_word "controller worker" "$role" ||
    fail "unsupported role \"$role\"; supported roles are \"controller\" and \"worker\""
  parse_duration "${flag_expiry:-0s}"
  is_running || fail "failed to get k0s status: $(status_socket_error)"
  find_data_dir
  use_local_controller || fail "failed to read cluster CA from \"$data_dir/pki/ca.crt\": open $data_dir/pki/ca.crt: \
no such file or directory; check if the control plane is initialized on this node"
  [ "$single" = false ] || fail "refusing to create token: cannot join into a single node cluster"
  [ "$role" = worker ] || [ "$storage" = etcd ] ||
    fail "refusing to create token: cannot join controller into current storage"
  require_api fail

  set -- $(od -An -N16 -tx1 /dev/urandom)
  token_id=$1$2$3
  shift 8
  token_secret=$1$2$3$4$5$6$7$8 expires_at=0
  [ "$seconds" -eq 0 ] || expires_at=$(($(date +%s) + seconds))
  echo "$token_secret $role $expires_at" >"$cluster/tokens/$token_id"

  user=kubelet-bootstrap port=$api_port
  [ "$role" = worker ] || user=controller-bootstrap port=$join_port
  print_kubeconfig k0s k0s "$user" "https://${external_address:-$api_address}:$port" "token: $token_id.$token_secret" |
    gzip -c | base64 | tr -d '\n'
  echo
}

token_invalidate() {
  parse_flags "$common_flags" "$@"
  [ -n "$operands" ] || fail "requires at least 1 arg(s), only received 0"
  find_data_dir
  [ -e "$data_dir/pki/admin.conf" ] || fail "stat $data_dir/pki/admin.conf: no such file or directory"
  require_api fail
  for token_id in $operands; do
    rm -f "$cluster/tokens/${token_id##*/}"
    echo "token $token_id deleted successfully"
  done
}

# Sets $seconds from a Go duration in whole hours, minutes and seconds.
parse_duration() {
  seconds=0 unparsed=${1#0}
  [ "$unparsed" != s ] || unparsed=
  while [ -n "$unparsed" ]; do
    amount=${unparsed%%[!0-9]*}
    unparsed=${unparsed#"$amount"}
    case ${amount:+$unparsed} in
      h*) seconds=$((seconds + amount * 3600)) ;;
      m*) seconds=$((seconds + amount * 60)) ;;
      s*) seconds=$((seconds + amount)) ;;
      *) fail "time: invalid duration \"$1\"" ;;
    esac
    unparsed=${unparsed#?}
  done
}

# decode_token CONTEXT sets $decoded from --token-file, or fails with CONTEXT.
decode_token() {
  locate "$flag_token_file"
  [ -s "$located" ] || fail "$1: token file \"$located\" not found or empty"
  decoded=$({ base64 -d <"$located" | gzip -dc; } 2>/dev/null) || fail "$1: failed to decode join token"
}

# redeem_token ROLE USER CONTEXT selects the cluster that --token-file leads to, or fails with CONTEXT.
# If the cluster answers but does not accept the token, it only returns false.
redeem_token() {
  decode_token "$3"
  kubeconfig_field user && [ "$value" = "$2" ] || fail "$3: wrong token type $value, expected type: $2"
  kubeconfig_field server
  join_url=$value endpoint=${value#https://}
  reach "${endpoint%:*}" || fail "$3: dial tcp $endpoint: connect: connection refused"
  has_quorum "$reached" || fail "$3: etcdserver: request timed out"
  kubeconfig_field token
  read -r token_secret token_role expires_at 2>/dev/null <"$cluster/tokens/${value%.*}" &&
    [ "$token_secret $token_role" = "${value#*.} $1" ] &&
    { [ "$expires_at" -eq 0 ] || [ "$(date +%s)" -lt "$expires_at" ]; }
}

kubeconfig_field() {
  value=${decoded#*" $1: "}
  value=${value%%"$newline"*}
}
