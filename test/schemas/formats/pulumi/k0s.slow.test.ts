import { expect, it } from "vitest";
import { parse } from "yaml";
import { STAND_IN_VERSION } from "../../../support/hosts/index.ts";
import { startWorld } from "../../../support/world.ts";
import { translate } from "./program.ts";

it("carries a Pulumi program's inputs to a host", async () => {
  const { api, fleet, hosts, releases } = await startWorld({ hosts: 1 });
  const host = hosts[0]!;
  const properties = {
    spec: {
      hosts: [
        {
          role: "single",
          ssh: { address: host.address, port: host.port, key: fleet.privateKey },
          environment: { STAGE: "live" },
          files: [{ src: releases.put("/note", "downloaded"), dst: "/opt/note", perm: "0640" }],
          hooks: { apply: { after: [`echo $\${STAGE} >/tmp/stage`] } },
        },
      ],
      k0s: {
        version: STAND_IN_VERSION,
        config: { spec: { network: { kubeProxy: { nodePortAddresses: "10.0.0.0/8" } } } },
      },
    },
  };
  expect(await api.apply(translate({ edge: ["k0s:Cluster", properties] })[0])).toMatchObject({ state: "Succeeded" });
  expect([host.read("/opt/note"), host.read("/tmp/stage")]).toEqual(["downloaded", "live\n"]);
  expect(parse(host.read("/etc/k0s/k0s.yaml")).spec.network.kubeProxy.nodePortAddresses).toEqual(["10.0.0.0/8"]);
});
