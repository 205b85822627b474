import { type Script, section, sh } from "../../../../vendors/ssh/script.ts";
import { type HostRecord, isController, runsWorkloads } from "../../memo.ts";
import type { Preflight } from "../host.ts";
import { DROP_INS, FILES } from "./layout.ts";

/** From this minor version on, the kubelet refuses cgroup v1. k0s's own check knows that only from v1.35.4. */
const FIRST_WITHOUT_CGROUP_V1 = 35;
const CGROUP_V1 = "it has cgroup v1, on which the kubelet does not start from Kubernetes 1.35";
const FIRST_WITH_CONTAINERD_2 = 36;
const OLD_DROP_IN = String.raw`^[[:space:]]*version[[:space:]]*=[[:space:]]*[12]|^[^#]*io\.containerd\.grpc\.v1\.cri`;

/** Ends the script, with the section "unfit", if `binary` would not start here. It follows `serviceControl`. */
export function preflight(
  host: HostRecord,
  binary: string,
  { args, runsSysinfo, needsCgroupV2, dropIns = [] }: Preflight,
): Script {
  const roles = [`--controller=${isController(host)}`, `--worker=${runsWorkloads(host)}`];
  const isReplaced = dropIns.flatMap((name) => ["-e", `snippet: ${name}: `]);
  const sysinfo = sh`
    if ! words=$(${binary} sysinfo ${roles} --data-dir=${host.paths.data} 2>&1); then
      words=$(printf '%s\n' "$words" | grep -E '\(rejected|: error' || printf '%s\n' "$words" | tail -n 3)
      ${dropIns.length > 0 ? sh`words=$(printf '%s\n' "$words" | grep -vF ${isReplaced}) &&` : sh``} unfit "$words"
    fi
    for name in ${dropIns}; do
      [ "$(minor)" -lt ${FIRST_WITH_CONTAINERD_2} ] || ! grep -qE ${OLD_DROP_IN} ${FILES.dropIns}/"$name" ||
        unfit "the spec's "${DROP_INS}/"$name is not in containerd's version 3 form"
    done`;
  const cgroups = sh`
    if [ -d /sys/fs/cgroup/memory ] && [ ! -e /sys/fs/cgroup/cgroup.controllers ]; then
      [ "$(minor)" -lt ${FIRST_WITHOUT_CGROUP_V1} ] || unfit ${CGROUP_V1}
    fi`;
  // With --help, k0s reads the flags and does nothing. OpenRC mounts the cgroups only for a service that needs them.
  return sh`
    unfit() { ${section("unfit")}; printf '%s\n' "$1"; exit 0; }
    minor() { ${binary} version | cut -d . -f 2; }
    words=$(${binary} install ${args} --help 2>&1 >/dev/null) || unfit "$words"
    if [ "$init" = openrc ]; then rc-service cgroups start >/dev/null 2>&1 9>&- || true; fi
    ${runsSysinfo ? sysinfo : sh`:`}
    ${needsCgroupV2 ? cgroups : sh`:`}`;
}
