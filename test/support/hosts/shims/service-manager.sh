#!/bin/sh
# The init system behind systemctl and rc-service. It takes the arguments of systemctl.
# Runs a unit's ExecStart to its end: the stand-in k0s leaves a presence file instead of a process.
# As under systemd, "start" succeeds even if the program fails. The unit is then "activating", and services.ts retries.

state_of() {
  state=inactive
  [ ! -e "$HOST_SERVICES/$1.crashed" ] || state=activating
  [ ! -e "$HOST_SERVICES/$1.active" ] || state=active
}

# require_unit NAME COMPLAINT [EXIT_CODE]
require_unit() {
  [ ! -e "$HOST_ROOT/etc/systemd/system/$1.service" ] && [ ! -e "$HOST_ROOT/etc/init.d/$1" ] || return 0
  echo "Failed to $verb $1.service: Unit $1.service $2." >&2
  exit "${3:-5}"
}

# Each of these two exports the service's environment and runs its program.
run_systemd_unit() {
  unit_file=$HOST_ROOT/etc/systemd/system/$service.service
  while IFS= read -r line; do
    case $line in ExecStart=*) command_line=${line#*=} ;; esac
  done <"$unit_file"
  set -- "$unit_file".d/*.conf
  [ -e "$1" ] || shift
  eval "$(unit-environment "$unit_file" "$@")"
  # In double quotes, such a file means the same to systemd as to a shell.
  for file in $(sed -n 's/^EnvironmentFile=//p' "$unit_file" "$@"); do
    set -a && . "$HOST_ROOT${file#"$HOST_ROOT"}" && set +a
  done
  set -f
  set --
  for word in $command_line; do
    case $word in *'\x20'*) word=$(printf '%s\n' "$word" | PATH=$host_path sed 's/\\x20/ /g') ;; esac
    set -- "$@" "$word"
  done
  run_program "$@" >>"$HOST_SERVICES/$service.log" 2>&1
}

run_openrc_script() {
  mkdir -p "$HOST_ROOT/var/log"
  [ ! -e "$HOST_ROOT/etc/conf.d/$service" ] || . "$HOST_ROOT/etc/conf.d/$service"
  . "$HOST_ROOT/etc/init.d/$service"
  eval "run_program \"\$command\" $command_args" >>"$HOST_ROOT/var/log/$name.log" 2>>"$HOST_ROOT/var/log/$name.err"
}

run_program() {
  program=$HOST_ROOT${1#"$HOST_ROOT"}
  shift
  # The unit's ConditionFileIsExecutable makes this a silent no-op.
  [ -x "$program" ] || exit $not_executable
  "$HOST_ROOT/usr/bin/env" -0 >"$HOST_SERVICES/$service.environment"
  # A service's own PATH would lead out of the toolbox.
  PATH=$host_path "$program" "$@" </dev/null
}

launch() {
  service=$1 host_path=$PATH not_executable=99
  rm -f "$HOST_SERVICES/$service.crashed"
  if [ -d "$HOST_ROOT/run/systemd/system" ]; then (run_systemd_unit); else (run_openrc_script); fi
  case $? in
    0) : >"$HOST_SERVICES/$service.active" ;;
    "$not_executable") ;;
    *)
      echo "$service.service: Failed with result 'exit-code'." >>"$HOST_SERVICES/$service.log"
      : >"$HOST_SERVICES/$service.crashed"
      ;;
  esac
}

start() {
  require_unit "$1" "not found"
  [ "$state" != active ] || return 0
  printf . >>"$HOST_SERVICES/starts"
  launch "$1"
}

stop() {
  case $state in
    active) rm -f "$HOST_SERVICES/$1.active" && k0s-stand-in end-service ;;
    activating) rm -f "$HOST_SERVICES/$1.crashed" ;;
    inactive) require_unit "$1" "not loaded" ;;
  esac
  state=inactive
}

verb= units= quiet=false
for argument; do
  case $argument in
    -q | --quiet) quiet=true ;;
    --no-block | --no-pager) ;;
    -*) echo "systemctl: $argument is not simulated" >&2 && exit 1 ;;
    *) if [ -z "$verb" ]; then verb=$argument; else units="$units ${argument%.service}"; fi ;;
  esac
done

if [ "$verb" = is-active ]; then
  code=3
  for unit in $units; do
    state_of "$unit"
    $quiet || echo "$state"
    [ "$state" != active ] || code=0
  done
  exit $code
fi

if [ "$HOST_UID" != 0 ]; then
  echo "Failed to $verb$units: Access denied" >&2
  exit 1
fi
for unit in ${units:--}; do
  state_of "$unit"
  case $verb in
    start) start "$unit" ;;
    stop) stop "$unit" ;;
    restart) require_unit "$unit" "not found" && stop "$unit" && start "$unit" ;;
    retry-crashed) if [ "$state" = activating ] && require_unit "$unit" "not found"; then launch "$unit"; fi ;;
    reset-failed) [ "$unit" = - ] || require_unit "$unit" "not loaded" 1 ;;
    try-reload-or-restart) [ "$unit" = ssh ] && cp "$HOST_ROOT/etc/ssh/ssh_host_ed25519_key" "$HOST_ROOT/run/sshd-key" ;;
    daemon-reload | disable | enable) ;;
    *) echo "systemctl: $verb is not simulated" >&2 && exit 1 ;;
  esac
done
