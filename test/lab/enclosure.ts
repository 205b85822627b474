import { ensureBaseImage } from "./base-image.ts";
import { removeAbandonedCgroups, runCgroupName } from "./cgroups.ts";
import { BRIDGE, BRIDGE_ADDRESS, SCRATCH } from "./layout.ts";
import { missingPrerequisites } from "./prerequisites.ts";
import { runEnclosed } from "./processes.ts";

// The new network namespace has no link to the machine's, so no packet can leave it.
const PREPARE_AND_RUN = `set -e
  mount -t tmpfs -o mode=755 tmpfs /run
  mkdir ${SCRATCH}
  ip link set lo up
  ip link add ${BRIDGE} type bridge
  ip address add ${BRIDGE_ADDRESS}/24 dev ${BRIDGE}
  ip link set ${BRIDGE} up
  "$@"`;

/** Runs `command` in namespaces of its own, where it can boot hosts, and returns its exit status. */
export async function runInLab(command: string[], otherProblems: string[] = []): Promise<number> {
  const problems = [...missingPrerequisites(), ...otherProblems];
  if (problems.length > 0) {
    console.error(["The lab cannot run (see docs/contributing/lab.md):", ...problems].join("\n  - "));
    return 1;
  }
  removeAbandonedCgroups();
  const env = { SLIPWAY_LAB_IMAGE: await ensureBaseImage(), SLIPWAY_LAB_CGROUP: runCgroupName() };
  try {
    return await runEnclosed(PREPARE_AND_RUN, command, { ownNetwork: true, env });
  } finally {
    removeAbandonedCgroups();
  }
}
