import type { LabHost } from "./hosts.ts";
import { sh } from "./processes.ts";

/** A host may not change its own network. */
export const inNetworkOf = ({ hostname }: LabHost, script: string) =>
  sh(`ip netns exec ${hostname} sh -ec '${script}'`);

export const setFirewall = (host: LabHost, rule: string) =>
  inNetworkOf(
    host,
    `nft "flush ruleset; table inet lab { chain input { type filter hook input priority 0; ${rule}; }; }"`,
  );
