# Reads and checks a ClusterConfig: the field names of the first two levels, and the values that matter here.
# k0s too lets an unknown field pass inside spec.api or spec.network.

spec_fields='api controllerManager extensions featureGates images installConfig konnectivity network
  podSecurityPolicy scheduler storage telemetry workerProfiles'

# read_config FILE sets $config to its flattened form. "-" is the standard input.
read_config() {
  config=$(awk "$flatten_program" "$1")
}

# Sets $config as a controller would find it: only the default file may be missing.
read_node_config() {
  locate "${flag_config:-/etc/k0s/k0s.yaml}"
  config= config_file=$located
  if [ -e "$located" ]; then
    read_config "$located"
  elif [ "$located" != "$root/etc/k0s/k0s.yaml" ]; then
    fail "failed to load node config: open $located: no such file or directory"
  fi
  check_config
  [ -z "$unknown_field" ] || fail "failed to load node config: $unknown_field"
  [ -z "$invalid_values" ] || fail "invalid node config: $invalid_values"
}

# Sets $unknown_field, $invalid_values and the settings that $config leads to.
check_config() {
  unknown_field= invalid_values=
  api_address=$host_address external_address= api_port=6443 join_port=9443 sans= binds_one_address=false
  peer_address=$host_address network_provider=kuberouter storage=etcd
  [ "${flag_single:-false}" = false ] || storage=kine
  while IFS= read -r entry; do
    [ -z "$entry" ] || check_entry "${entry%%=*}" "${entry#*=}"
  done <<END
$config
END
}

check_entry() {
  case $1 in
    unreadable) not_simulated "reading JSON that is not pretty-printed" ;;
    # Any storage section starts from etcd's defaults, even on a single node.
    spec.storage) storage=etcd ;;
    spec.storage.type)
      storage=$2
      has_word "etcd kine" "$2" || reject "storage: type: Unsupported value: \"$2\": supported values: \"etcd\", \"kine\""
      ;;
    spec.storage.etcd.peerAddress) peer_address=${2:-$host_address} ;;
    spec.api.address)
      api_address=${2:-$host_address}
      is_ip "$api_address" || reject "api: address: Invalid value: \"$2\": invalid IP address"
      ;;
    spec.api.externalAddress) external_address=$2 ;;
    spec.api.onlyBindToAddress) binds_one_address=$2 ;;
    spec.api.port) api_port=$2 ;;
    spec.api.k0sApiPort) join_port=$2 ;;
    spec.api.sans.-) sans="$sans $2" ;;
    spec.network.provider)
      network_provider=$2
      has_word "kuberouter calico custom" "$2" ||
        reject "network: provider: Unsupported value: \"$2\": supported values: \"kuberouter\", \"calico\", \"custom\""
      ;;
    spec.network.podCIDR | spec.network.serviceCIDR)
      is_cidr "$2" || reject "network: ${1##*.}: Invalid value: \"$2\": invalid CIDR address"
      ;;
    spec.*.*) ;;
    spec.*) expect_field "$spec_fields" "${1##*.}" ;;
    *.*) ;;
    *) expect_field "apiVersion kind metadata spec status" "$1" ;;
  esac
}

expect_field() {
  has_word "$1" "$2" || unknown_field="error unmarshaling JSON: while decoding JSON: json: unknown field \"$2\""
}

reject() {
  invalid_values="${invalid_values:+$invalid_values$newline}spec: $1"
}

is_ip() {
  case $1 in
    *[!0-9a-fA-F:.]*) return 1 ;;
    *:*:*) return 0 ;;
    *[!0-9.]* | *.*.*.*.*) return 1 ;;
    ?*.?*.?*.?*) return 0 ;;
  esac
  return 1
}

is_cidr() {
  case $1 in */[0-9]*) is_ip "${1%/*}" ;; *) return 1 ;; esac
}

config_validate() {
  parse_flags "$common_flags config= feature-gates=" "$@"
  refuse_operands "config validate"
  [ -n "${flag_config:-}" ] || fail 'required flag(s) "config" not set'
  located=-
  if [ "$flag_config" != - ]; then
    locate "$flag_config"
    [ -e "$located" ] || fail "failed to read configuration file: open $located: no such file or directory"
  fi
  read_config "$located"
  check_config
  [ -z "$unknown_field" ] || fail "failed to parse configuration: $unknown_field"
  [ -z "$invalid_values" ] || fail "$invalid_values"
}
