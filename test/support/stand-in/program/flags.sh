# Flag parsing, as strict as cobra's. In a list of flags, a name that ends in "=" takes a value.

common_flags='data-dir= debug debugListenOn= status-socket= verbose'
worker_flags="$common_flags cidr-range= cri-socket= enable-cloud-provider ignore-pre-flight-checks iptables-mode=
  kubelet-extra-args= kubelet-root-dir= labels= logging= profile= taints= token-file="
controller_flags="$worker_flags config= disable-components= enable-dynamic-config enable-k0s-cloud-provider
  enable-metrics-scraper enable-worker feature-gates= init-only k0s-cloud-provider-port=
  k0s-cloud-provider-update-frequency= kube-controller-manager-extra-args= no-taints single"

# parse_flags KNOWN ARGUMENTS... sets $flag_some_name for each --some-name, $given_flags and $operands.
parse_flags() {
  known_flags=$1 given_flags= operands=
  shift
  while [ $# -gt 0 ]; do
    argument=$1
    shift
    case $argument in
      --?*) name=${argument#--} ;;
      -?*) expand_shorthand "$argument" ;;
      *) operands=${operands:+$operands }$argument && continue ;;
    esac
    case $name in
      *=*) value=${name#*=} name=${name%%=*} ;;
      *)
        value=true
        if has_word "$known_flags" "$name="; then
          [ $# -gt 0 ] || fail "flag needs an argument: $argument"
          value=$1
          shift
        fi
        ;;
    esac
    set_flag "$name" "$value"
  done
}

expand_shorthand() {
  case $1 in
    -A*) name=all-namespaces ;;
    -c*) name=config ;;
    -d*) name=debug ;;
    -e*) name=env ;;
    -f*) name=filename ;;
    -l*) name=logging ;;
    -n*) name=namespace ;;
    -o*) name=out ;;
    -v*) name=verbose ;;
    *) name=- ;;
  esac
  attached=${1#-?}
  letter=${1%"$attached"}
  has_word "$known_flags" "$name" || has_word "$known_flags" "$name=" ||
    fail "unknown shorthand flag: '${letter#-}' in $1"
  name=$name${attached:+=${attached#=}}
}

set_flag() {
  if has_word "$known_flags" "$1"; then
    case $2 in
      1 | t | T | true | True | TRUE) set -- "$1" true ;;
      0 | f | F | false | False | FALSE) set -- "$1" false ;;
      *) fail "invalid argument \"$2\" for \"--$1\" flag: strconv.ParseBool: parsing \"$2\": invalid syntax" ;;
    esac
  elif ! has_word "$known_flags" "$1="; then
    fail "unknown flag: --$1"
  fi
  replace_all "$1" - _
  case $1 in
    disable-components | labels | taints) eval "flag_$replaced=\${flag_$replaced:+\$flag_$replaced,}\$2" ;;
    env) flag_env=${flag_env:-}$2$newline ;;
    *) eval "flag_$replaced=\$2" ;;
  esac
  has_word "$given_flags" "$1" || given_flags="$given_flags $1"
}

# Sets $value to that of a flag that was given.
flag_value() {
  replace_all "$1" - _
  eval "value=\$flag_$replaced"
}

refuse_operands() {
  [ -z "$operands" ] || fail "unknown command \"${operands%% *}\" for \"k0s $1\""
}

# Sets $data_dir. While k0s runs, its own directory wins over the flag, as it does in k0s.
find_data_dir() {
  locate "${flag_data_dir:-/var/lib/k0s}"
  data_dir=$located
  if is_running; then read -r data_dir <"$run_dir/data-dir"; fi
}
