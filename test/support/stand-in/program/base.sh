# Errors, text and paths. A call should cost milliseconds, so helpers avoid forks and answer in variables.

set -u
newline='
'

fail() {
  printf 'Error: %s\n' "$1" >&2
  exit 1
}

log() {
  printf 'level=%s msg="%s"\n' "$1" "$2" >&2
}

not_simulated() {
  fail "the stand-in k0s does not simulate $1"
}

# The settings describe the host (see settings.ts). Without them this is somebody's real machine.
load_settings() {
  settings=${K0S_STAND_IN_SETTINGS:-/etc/k0s-stand-in.sh}
  [ -r "$settings" ] || fail "this is a stand-in for k0s, and runs only on test hosts"
  . "$settings"
  run_dir=$root/run/k0s
  presence=$network/running/$host_address
}

# Takes as long as k0s does over that command, if the settings say how long that is (see delays.ts).
take_time() {
  for entry in ${command_seconds:-}; do
    [ "${entry%=*}" != "$1" ] || sleep "${entry#*=}"
  done
}

require_root() {
  [ "${HOST_UID:-$(id -u)}" = 0 ] || fail "this command must be run as root"
}

# replace_all TEXT OLD NEW sets $replaced.
replace_all() {
  replaced=
  unscanned=$1
  while [ -n "$2" ]; do
    case $unscanned in
      *"$2"*) replaced=$replaced${unscanned%%"$2"*}$3 unscanned=${unscanned#*"$2"} ;;
      *) break ;;
    esac
  done
  replaced=$replaced$unscanned
}

# Sets $located to where a path of this host really is: on loopback, below the host's root folder.
locate() {
  case $1 in
    /*) located=$root${1#"$root"} ;;
    *) located=$PWD/$1 ;;
  esac
}

has_word() {
  case " $1 " in *[[:space:]]"$2"[[:space:]]*) return 0 ;; esac
  return 1
}

# Sets $lowered.
lower_case() {
  lowered=$1
  case $1 in *[[:upper:]]*) lowered=$(echo "$1" | tr '[:upper:]' '[:lower:]') ;; esac
}

# is_before MINOR PATCH: whether this release is older than v1.MINOR.PATCH.
is_before() {
  own=${version#v1.}
  own=${own%%[-+]*}
  [ $((${own%.*} * 1000 + ${own#*.})) -lt $(($1 * 1000 + $2)) ]
}

# Up to 1.34, k0s signs nothing anew that a custom authority has signed before.
keeps_certificate() {
  [ -e "$data_dir/pki/$1.crt" ] && [ -e "$network/faults/custom-ca" ] && is_before 35 0
}
