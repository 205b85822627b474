# What differs in k0s.exe. Its service is a folder of files, one for each registry value (see hosts/windows).

service_key=${HOST_SERVICES:-}/k0sworker

# Drive C: is the host's root folder. Sets $value.
from_windows() {
  replace_all "${1#C:}" '\' /
  value=$replaced
}

# As Go's syscall.EscapeArg does. Sets $value.
escape_argument() {
  value=$(printf '%s\n' "$1" | sed -e 's/\(\\*\)"/\1\1\\"/g' -e '/ /{s/\(\\*\)$/\1\1/;s/.*/"&"/;}')
}

install_service() {
  [ "$1" = worker ] || fail "unknown command \"$1\" for \"k0s install\""
  shift
  parse_flags "$worker_flags force help" "$@"
  refuse_operands "install worker"
  [ "${flag_help:-false}" = false ] || return 0
  [ ! -e "$service_key" ] || [ "${flag_force:-false}" = true ] || fail "service k0sworker already exists"
  [ ! -e "$service_key/running" ] || fail "The specified service has been marked for deletion."
  log info "Installing k0sworker service"
  rm -rf "$service_key"
  mkdir "$service_key"
  replace_all "C:${0#"$root"}" / '\'
  printf '%s\n' "$replaced" service=k0sworker worker >"$service_key/arguments"
  for name in $given_flags; do
    flag_value "$name"
    [ "$name" = force ] || printf '%s\n' "--$name=$value" >>"$service_key/arguments"
  done
  while IFS= read -r word; do
    escape_argument "$word"
    printf '%s\n' "$value"
  done <"$service_key/arguments" | paste -sd ' ' - >"$service_key/ImagePath"
  echo 2 >"$service_key/Start"
}

# Like k0s under Windows PowerShell 5.1, this follows links.
reset_host() {
  case $version in v1.34.*) fail 'unknown command "reset" for "k0s"' ;; esac
  parse_flags "$common_flags kubelet-root-dir=" "$@"
  if is_running; then fail "k0s seems to be running, please stop k0s before reset"; fi
  from_windows "$flag_data_dir"
  find -L "$root$value" -type f -exec rm -f {} +
  rm -rf "$root$value" "$service_key"
  echo "k0s reset" >>"$HOST_SERVICES/events"
}

if [ "${1:-}" = service=k0sworker ]; then
  shift
  for word; do
    shift
    case $word in
      --data-dir=* | --kubelet-root-dir=* | --token-file=*) from_windows "${word#*=}" && word=${word%%=*}=$value ;;
    esac
    set -- "$@" "$word"
  done
fi
