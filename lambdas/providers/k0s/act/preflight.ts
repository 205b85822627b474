import { booleanFlag, kubeletFlags } from "../../../../schemas/kinds/k0s/flags.ts";
import { valueAt } from "../../../../schemas/values/path.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import type { Preflight } from "../host/host.ts";
import type { InputOf } from "../input.ts";
import { type HostRecord, runsWorkloads } from "../memo.ts";
import { parseArguments, profileOf } from "../plan/settings.ts";
import type { HostSession } from "./session.ts";

const REMEDIES: [cause: RegExp, remedy: string][] = [
  [
    /cgroup v1/,
    "Boot it with cgroup v2 (systemd.unified_cgroup_hierarchy=1). Or give it --ignore-pre-flight-checks, and set failCgroupV1 to false in its worker profile.",
  ],
  [
    /containerd/i,
    "List that file in the host's files, in containerd's version 3 form. It is then replaced at the host's turn.",
  ],
  [/flag/, "Correct its installFlags."],
];
const OTHER_REMEDY = "Run k0s sysinfo there, and mend what it rejects. Or give it --ignore-pre-flight-checks.";

export async function preflight(
  session: HostSession,
  { host: id, args, staged, dropIns }: InputOf<"preflight">,
): Promise<ActResult> {
  const host = session.host(id);
  const job = session.on(host).preflight({ ...preflightOf(session, host, args), dropIns }, { staged });
  refuseIfUnfit(host, await session.remote.run(host, { purpose: "run k0s's pre-flight checks", ...job }));
  return DONE;
}

export function preflightOf({ spec }: HostSession, host: HostRecord, args: string[]): Preflight {
  const flags = parseArguments(args);
  const failsOnCgroupV1 =
    booleanFlag(kubeletFlags(flags), "--fail-cgroupv1") ??
    valueAt(profileOf(spec?.k0s.config, flags, host.system), ["failCgroupV1"]);
  return {
    args,
    runsSysinfo: !booleanFlag(flags, "--ignore-pre-flight-checks"),
    needsCgroupV2: runsWorkloads(host) && failsOnCgroupV1 !== false,
  };
}

export function refuseIfUnfit({ id }: HostRecord, sections: Map<string, string>): void {
  const cause = sections.get("unfit")?.replace(/\s*\n\s*/g, "; ");
  if (cause === undefined) return;
  const remedies = REMEDIES.filter(([pattern]) => pattern.test(cause)).map(([, remedy]) => remedy);
  throw new SlipwayError("PreflightFailed", `k0s would not start on ${id}, so nothing was stopped there: ${cause}`, {
    host: id,
    remedy: `${remedies.join(" ") || OTHER_REMEDY} Then apply again.`,
  });
}
