import { expect, it } from "vitest";
import { specSchema } from "../../../../schemas/kinds/k0s/cluster.ts";
import { checkResource } from "../../../../schemas/kinds/resource.ts";
import { check } from "../../../../schemas/values/check.ts";
import { aCluster } from "../../../support/machines/cluster.ts";

function problemsWith(fields: object, network?: object): string {
  const machines = { provider: "hetzner", location: "fsn1", controllers: { size: "cpx22" }, ...fields };
  const checked = check(specSchema, { machines, k0s: { config: network && { spec: { network } } } });
  return checked.ok ? "" : checked.problems.map(({ message, remedy }) => `${message} ${remedy}`).join();
}

it("takes ranges as the vendors write them", () => {
  const allowSsh = ["0.0.0.0/0", "192.0.2.7/32", "192.0.2.128/25", "::/0", "2001:db8::/32", "2001:db8::1/128"];
  expect(problemsWith({ allowSsh, network: "172.16.0.0/16" })).toBe("");
  expect(problemsWith({ network: "10.244.0.0/20" }, { podCIDR: "10.200.0.0/16" })).toBe("");
});

it.each([
  [{ allowSsh: ["192.0.2.130/25"] }, "Write it as 192.0.2.128/25."],
  [{ allowSsh: ["2001:db8:0:ff::1/60"] }, "Write it as 2001:db8:0:f0::/60."],
  [{ allowSsh: ["2001:0DB8:0:0::/64"] }, "Write it as 2001:db8::/64."],
  [{ allowSsh: ["office"] }, "is not an address range"],
  [{ network: "10.16.1.0/20" }, "Write it as 10.16.0.0/20."],
  [{ network: "home" }, "is not a private IPv4 range"],
  [{ network: "192.0.2.0/24" }, "is not a private IPv4 range"],
  [{ network: "10.16.0.0/25" }, "from /16 to /24"],
  [{ network: "10.100.0.0/16" }, "overlaps k0s's serviceCIDR"],
  [{ network: "10.244.0.0/20" }, "overlaps k0s's podCIDR"],
])("refuses %o", (fields, words) => {
  expect(problemsWith(fields)).toContain(words);
});

it("takes no machine without a public address, nor more controllers than a placement group has room for", () => {
  const problems = (machines: object) => checkResource(aCluster({ machines })).problems?.map(({ path }) => path.at(-1));
  expect(problems({ publicNetwork: false })).toEqual(["publicNetwork"]);
  expect(problems({ controllers: { size: "cpx22", count: 11 } })).toEqual(["count"]);
  expect(problems({ controllers: { size: "cpx22", count: 7 } })).toBeUndefined();
});
