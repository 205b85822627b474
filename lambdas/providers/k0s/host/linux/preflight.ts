import { type HostRecord, isController, runsWorkloads } from "../../memo.ts";
import { type Script, section, sh } from "../../ssh/script.ts";
import type { Preflight } from "../host.ts";

/** From this minor version on, the kubelet refuses cgroup v1. k0s's own check knows that only from v1.35.4. */
const FIRST_WITHOUT_CGROUP_V1 = 35;
const CGROUP_V1 = "it has cgroup v1, on which the kubelet does not start from Kubernetes 1.35";

/** Ends the script, with the section "unfit", if `binary` would not start here. It follows `serviceControl`. */
export function preflight(host: HostRecord, binary: string, { args, asksK0s, asksKubelet }: Preflight): Script {
  const roles = [`--controller=${isController(host)}`, `--worker=${runsWorkloads(host)}`];
  const sysinfo = sh`
    words=$(${binary} sysinfo ${roles} --data-dir=${host.paths.data} 2>&1) ||
      unfit "$(printf '%s\n' "$words" | grep -E '\(rejected|: error' || printf '%s\n' "$words" | tail -n 3)"`;
  const cgroups = sh`
    if [ -d /sys/fs/cgroup/memory ] && [ ! -e /sys/fs/cgroup/cgroup.controllers ]; then
      [ "$(${binary} version | cut -d . -f 2)" -lt ${FIRST_WITHOUT_CGROUP_V1} ] || unfit ${CGROUP_V1}
    fi`;
  // With --help, k0s reads the flags and does nothing. OpenRC mounts the cgroups only for a service that needs them.
  return sh`
    unfit() { ${section("unfit")}; printf '%s\n' "$1"; exit 0; }
    words=$(${binary} install ${args} --help 2>&1 >/dev/null) || unfit "$words"
    if [ "$init" = openrc ]; then rc-service cgroups start >/dev/null 2>&1 9>&- || true; fi
    ${asksK0s ? sysinfo : sh`:`}
    ${asksKubelet ? cgroups : sh`:`}`;
}
