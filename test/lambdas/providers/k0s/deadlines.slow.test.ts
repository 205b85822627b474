import { describe, expect, it, onTestFinished } from "vitest";
import type { ObserveContext } from "../../../../lambdas/engine/provider.ts";
import { LOCK } from "../../../../lambdas/providers/k0s/host/linux/layout.ts";
import { Remote } from "../../../../lambdas/vendors/ssh/remote.ts";
import { type Script, sh } from "../../../../lambdas/vendors/ssh/script.ts";
import { startHosts } from "../../../support/hosts/index.ts";
import { findProgram } from "../../../support/hosts/toolbox.ts";

const BUSYBOX = findProgram("busybox");

// Not through the API, whose shortest deadline is a minute of real time.
async function hostWith(applets: readonly string[]) {
  const fleet = await startHosts(1);
  const host = fleet.hosts[0]!;
  for (const name of applets) host.write(`/usr/local/bin/${name}`, `#!/bin/sh\nexec ${BUSYBOX} ${name} "$@"`, 0o755);
  const context = { reveal: async () => fleet.privateKey, redact: (text: string) => text, ssh: {} };
  const remote = new Remote(context as unknown as ObserveContext);
  onTestFinished(() => fleet.stop().finally(() => remote.close()));
  const ssh = { address: host.address, port: host.port, user: "deploy", key: { secretRef: "key" } };
  return (script: Script, seconds?: number) =>
    remote.run({ id: "host", ssh }, { purpose: "work", script, seconds, stdin: "input" });
}

describe.for([
  ["coreutils", []],
  ["BusyBox", ["timeout", "setsid", "sh"]],
] as const)("with %s", ([, applets]) => {
  it.skipIf(applets.length > 0 && !BUSYBOX)("a deadline ends all of a command, which frees the lock", async () => {
    const run = await hostWith(applets);
    const stubborn = sh`${LOCK}; sleep 600 & (trap '' TERM; sleep 600); echo done`;
    await expect(run(stubborn, 1)).rejects.toThrow("Could not work on host: it took over 1 seconds");
    expect((await run(sh`${LOCK}; cat`)).get("output")).toBe("input");
    await expect(run(sh`echo stopped >&2; exit 143`)).rejects.toThrow("Could not work on host: stopped");
  });
});
