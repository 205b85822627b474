import { join } from "node:path";
import { expect, it } from "vitest";
import { runCli } from "../support/cli.ts";
import { bootHosts } from "./hosts.ts";
import { LEFTOVERS, onEach, startOperator } from "./operator.ts";

const VALUE = `marker "a" 'b' \\ \\n $HOME \`c\` 100%\n# second line`;
const DROP_IN = "/etc/systemd/system/k0scontroller.service.d/env.conf";

it("gives k0s a secret variable that systemd shows to no other user, and hides one that it did show", async () => {
  const lab = await bootHosts(1);
  const environment = { PLAIN: "kept", TOKEN: { secretRef: "token" } };
  const { folder, slipway } = await startOperator(lab, [{ role: "controller", environment }]);
  const run = async (script: string) => (await lab.hosts[0]!.run(script)).stdout;
  const inK0s = async () =>
    (await run("cat /proc/$(systemctl show --value -p MainPID k0scontroller)/environ")).split("\0");
  const shown = () => run(`sudo -u deploy sh -c 'systemctl show k0scontroller; grep -rs marker /etc /run/systemd'`);
  await runCli(["secret", "set", "token"], { env: { SLIPWAY_HOME: join(folder, "home") }, stdin: VALUE });

  await slipway("apply -f k0sctl.yaml --yes");
  expect(await inK0s()).toEqual(expect.arrayContaining(["PLAIN=kept", `TOKEN=${VALUE}`]));
  expect(await shown()).toMatch(/^EnvironmentFiles=/m);
  expect(await shown()).not.toContain("marker");

  await slipway("delete lab --orphan --yes");
  await run(`rm ${DROP_IN.replace("env.conf", "variables")}
    printf '%s\\n' '[Service]' 'Environment="PLAIN=kept"' 'Environment="TOKEN=marker"' >${DROP_IN}; systemctl daemon-reload`);
  expect(await shown()).toContain("TOKEN=marker");
  const invocation = () => run("systemctl show -p InvocationID k0scontroller");
  const before = await invocation();
  await slipway("apply -f k0sctl.yaml --adopt --yes");
  expect([await invocation(), (await shown()).includes("marker")]).toEqual([before, false]);
  await run("systemctl restart k0scontroller");
  expect(await inK0s()).toEqual(expect.arrayContaining(["PLAIN=kept", `TOKEN=${VALUE}`]));

  await slipway("delete lab --yes");
  expect(await onEach(lab, LEFTOVERS)).toEqual([""]);
});
