import { expect, it, onTestFinished } from "vitest";
import { MINUTE } from "../../lambdas/engine/clock.ts";
import { generateKeyPair } from "../support/hosts/keys.ts";
import { LOOPBACK, SshServer } from "../support/hosts/ssh-server.ts";
import { REF } from "../support/k0s.ts";
import { createAuthority } from "../support/stand-in/certificates.ts";
import { serveWinRm } from "../support/winrm/ways.ts";
import { startWorld } from "../support/world.ts";
import { succeeded, withWindows } from "./support.ts";

it("keeps a WinRM password for the host, the trust and the bastion that it was applied with, and spares its account", async () => {
  const world = await withWindows(await startWorld({ hosts: 1 }));
  const { api, cluster } = world;
  const server = await serveWinRm({ https: true, run: (line) => world.windows.launch(line) });
  const { password } = server.settings.account;
  const gateKey = generateKeyPair();
  const gate = new SshServer(gateKey.publicKey, async () => "drop");
  await gate.open();
  onTestFinished(() => gate.close());
  const bastion = { address: LOOPBACK, port: gate.port, key: gateKey.privateKey };
  const having = (fields: object = {}) =>
    cluster({ winRM: { ...server.winRM, password: { secretRef: "admin" }, bastion, ...fields } });

  expect((await api.apply(having({ password: "marker-wrong" }))).failure).toMatchObject({ code: "SignInRejected" });
  expect(server.gate.badPasswords).toBe(1);
  const careless = await succeeded(api.preview(having({ password, insecure: true })));
  expect(JSON.stringify(careless)).toContain("pose as the host");

  await api.ok("PUT", "/v1/secrets/admin", { value: password });
  await succeeded(api.apply(having()));
  await succeeded(api.preview(having()));
  const elsewhere = [
    { useNTLM: false },
    { insecure: true },
    { caCert: createAuthority().cert },
    { bastion: undefined },
  ];
  for (const fields of elsewhere) {
    const { body } = await api.request("POST", "/v1/previews/k0s/edge", having(fields));
    expect(body.problems).toMatchObject([{ field: "spec.hosts[1].winRM.password" }]);
  }
  const unread = await api.request("PUT", "/v1/resources/k0s/edge", having({ caCert: undefined, caCertPath: "ca" }));
  expect(unread.body.problems).toMatchObject([{ field: "spec.hosts[1].winRM.caCertPath" }]);
  for (const secret of ["marker-winrm", "marker-wrong"]) expect(world.everythingButSecrets()).not.toContain(secret);

  // Windows would lock the account if every sweep tried a password that has been changed.
  await api.ok("PUT", "/v1/secrets/admin", { value: "marker-wrong" });
  const triesAfter = async (minutes: number) => {
    const before = server.gate.badPasswords;
    await world.sweepAfter(minutes * MINUTE);
    return server.gate.badPasswords - before;
  };
  expect([await triesAfter(5), await triesAfter(50), await triesAfter(10)]).toEqual([1, 0, 1]);
  expect(await api.status(REF)).toMatchObject({ phase: "Degraded", failure: { code: "SignInRejected" } });
  await api.ok("PUT", "/v1/secrets/admin", { value: password });
  await succeeded(api.reconcile(REF));

  gate.changeHostKey();
  await world.sweepAfter(5 * MINUTE);
  expect((await api.status(REF)).failure).toMatchObject({ code: "HostKeyChanged", host: `${LOOPBACK}:${gate.port}` });
  expect(server.shells.count).toBe(0);
});
