# k0s kubectl, against this host's own controller as a rule.

kubectl_flags='data-dir= kubeconfig= no-headers out= output= overwrite raw= request-timeout='

kubectl_fail() {
  printf '%s\n' "$1" >&2
  exit 1
}

# require_api REPORTER selects the local cluster, or hands the reason why its API is down to REPORTER.
require_api() {
  use_local_controller && poll api "$host_address" ||
    "$1" "The connection to the server localhost:${api_port:-6443} was refused - did you specify the right host or port?"
  has_ended "$host_address" && "$1" "Unable to connect to the server: x509: certificate has expired or is not yet valid"
  has_quorum "$host_address" || "$1" "Unable to connect to the server: context deadline exceeded"
}

# Selects the cluster whose server the kubeconfig at $located names. Its credentials are not checked.
require_named_api() {
  decoded=$(cat "$located")
  kubeconfig_field server
  endpoint=${value#https://}
  case $endpoint in localhost:*) require_api kubectl_fail && return ;; esac
  reach "${endpoint%:*}" && poll api "$reached" ||
    kubectl_fail "The connection to the server $endpoint was refused - did you specify the right host or port?"
}

run_kubectl() {
  parse_flags "$kubectl_flags" "$@"
  output=${flag_out:-${flag_output:-}}
  find_data_dir
  locate "${flag_kubeconfig:-${KUBECONFIG:-$data_dir/pki/admin.conf}}"
  [ -e "$located" ] || kubectl_fail "error: stat $located: no such file or directory"
  set -f
  set -- $operands
  set +f
  # These are what k0sctl asks on a worker.
  case "$*${flag_raw:+ $flag_raw} ${located##*/}" in
    "get /version "* | "get node "*" kubelet.conf") require_named_api ;;
    *) require_api kubectl_fail ;;
  esac

  case "$*${flag_raw:+ $flag_raw}" in
    "get /readyz" | "get /readyz?verbose=true") printf ok ;;
    "get /version") echo "{\"gitVersion\": \"${version%%+*}+k0s\"}" ;;
    "get namespace kube-system" | "get ns kube-system") get_system_namespace ;;
    "get node" | "get nodes") get_nodes ;;
    "get node "* | "get nodes "*) find_node "$3" && get_node "$3" ;;
    "cordon "* | "uncordon "*) set_schedulable "$1" "$2" ;;
    "taint node "*" "* | "taint nodes "*" "*) taint_node "$3" "$4" ;;
    "label nodes "*" "*) shift 2 && label_node "$@" ;;
    *) not_simulated "kubectl $*" ;;
  esac
}

get_system_namespace() {
  case $output in
    "jsonpath={.metadata.uid}" | "template={{.metadata.uid}}") printf %s "$cluster_id" ;;
    json) echo "{\"apiVersion\": \"v1\", \"kind\": \"Namespace\", \
\"metadata\": {\"name\": \"kube-system\", \"uid\": \"$cluster_id\"}, \"status\": {\"phase\": \"Active\"}}" ;;
    *) not_simulated "the output format \"$output\" for a namespace" ;;
  esac
}
