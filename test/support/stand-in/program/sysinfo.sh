# k0s sysinfo, and the same checks as k0s starts. They read the host's own files.

# find_rejections WORKER sets $rejections to a line for each.
find_rejections() {
  rejections=
  [ "$1" = true ] || return 0
  if has_cgroup_v1 && ! is_before 35 4; then
    rejections="  Control Groups: version 1 (rejected: cgroup v1 is not supported)$newline"
  fi
  is_before 36 0 && return
  for snippet in "$root"/etc/k0s/containerd.d/*.toml; do
    grep -qsE '^version *= *2|io.containerd.grpc.v1.cri' "$snippet" || continue
    rejections="$rejections  Containerd config snippet: ${snippet##*/}: ${snippet#"$root"} \
(rejected: unsupported configuration version: expected 3, got 2)$newline"
  done
}

has_cgroup_v1() {
  [ -d "$root/sys/fs/cgroup/memory" ] && [ ! -e "$root/sys/fs/cgroup/cgroup.controllers" ]
}

show_sysinfo() {
  parse_flags "controller worker data-dir= debug verbose" "$@"
  refuse_operands sysinfo
  find_rejections "${flag_worker:-true}"
  printf '%s\n%s' "Total memory: 4.0 GiB (pass)" "$rejections"
  [ -z "$rejections" ] || fail "sysinfo failed"
}

# run_pre_flight WORKER
run_pre_flight() {
  find_rejections "$1"
  [ -z "$rejections" ] || [ "${flag_ignore_pre_flight_checks:-false}" = true ] ||
    fail 'pre-flight checks failed, check out `k0s sysinfo`'
}
