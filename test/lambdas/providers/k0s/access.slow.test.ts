import { expect, it } from "vitest";
import { parse } from "yaml";
import { accessIn, kubeconfigFor, revoke, tokenIn } from "../../../support/access.ts";
import { REF, worldWith } from "../../../support/k0s.ts";

it("gives tokens through SSH, for the public address, and revokes one again that a restore brings back", async () => {
  const world = await worldWith(["controller"], { kubeconfig: { cluster: "My_Lab", user: "ops" } });
  const { api, fleet, hosts } = world;
  const kubeconfig = await kubeconfigFor(api, REF);
  expect(parse(kubeconfig)).toMatchObject({
    clusters: [{ name: "My_Lab", cluster: { server: (await api.status(REF)).outputs.endpoint } }],
    users: [{ name: "ops" }],
  });
  const tokens = [kubeconfig, await kubeconfigFor(api, `view/${REF}`)].map(tokenIn);
  expect(tokens.map(fleet.statusWith)).toEqual([200, 403]);
  await api.follow(await api.ok("POST", `/v1/tasks/backup/${REF}`));

  await hosts[0]!.setReachable(false);
  expect((await api.request("GET", `/v1/kubeconfigs/${REF}`)).body).toMatchObject({
    status: 422,
    remedy: expect.stringContaining(`${REF} --break-glass`),
  });
  expect(await revoke(api, { all: true })).toMatchObject(Array(2).fill({ state: "Revoking" }));
  await hosts[0]!.setReachable(true);
  await world.sweep();
  expect(tokens.map(fleet.statusWith)).toEqual([401, 401]);

  const [{ id: from }] = (await api.ok("GET", `/v1/backups/${REF}`)).items;
  await world.approve(await api.follow(await api.ok("POST", `/v1/tasks/restore/${REF}`, { from })));
  await world.sweep();
  expect(tokens.map(fleet.statusWith)).toEqual([401, 401]);
  expect(await accessIn(api)).toMatchObject(Array(2).fill({ state: "Revoked" }));
});
