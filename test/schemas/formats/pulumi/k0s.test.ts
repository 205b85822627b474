import { describe, expect, it } from "vitest";
import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import { translateConfig } from "../../../../schemas/kinds/k0s/config-translation.ts";
import { formatPath, type Path, valueAt, withValueAt } from "../../../../schemas/values/path.ts";
import { read } from "../reading.ts";
import { k0sStructs, MODELS } from "./models.ts";
import { translate } from "./program.ts";

/** For the fields that take less than their Go type does. */
const SAMPLES = {
  "ClusterInputs.apiVersion": "k0sctl.k0sproject.io/v1beta1",
  "ClusterInputs.kind": "Cluster",
  "ClusterHost.role": "controller+worker",
  "ClusterHost.privateAddress": "10.0.0.5",
  "ClusterHost.installFlags": ["--debug"],
  "ClusterFile.perm": "0640",
  "ClusterFile.dirPerm": "0750",
  "ClusterSSH.hostKey": "ssh-ed25519 AAAA",
  "ClusterK0s.version": "v1.24.4+k0s.0",
  "ClusterK0s.versionChannel": "latest",
};

const WINDOWS_CLUSTER = { spec: { hosts: [{ role: "worker" }, { role: "controller", localhost: { enabled: true } }] } };

/** Every leaf of a struct, each with a value of its own. A bastion's bastion is like the bastion. */
function leavesOf(struct: string): [Path, unknown][] {
  const structs = k0sStructs();
  let count = 1000;
  const walk = (type: string, path: Path): [Path, unknown][] => {
    if (type.startsWith("[]")) return walk(type.slice(2), [...path, 0]);
    if (type.startsWith("map[")) return walk("string", [...path, "KEY"]);
    const fields = structs.get(type)?.filter(([field]) => field !== "bastion" || !path.includes(field));
    if (!fields) return [[path, { string: `text${++count}`, int: count, bool: true }[type]]];
    return fields.flatMap(([field, inner]) => {
      const sample = SAMPLES[`${type}.${field}`];
      return sample ? [[[...path, field], sample] as [Path, unknown]] : walk(inner, [...path, field]);
    });
  };
  return walk(struct, []);
}

const build = (leaves: [Path, unknown][], base: object): object =>
  leaves.reduce((root, [path, value]) => {
    const lists = path.flatMap((segment, at) => (segment === 0 ? [path.slice(0, at)] : []));
    const prepared = lists.reduce(
      (each, list) => (valueAt(each, list) ? each : withValueAt(each, list, [undefined])),
      root,
    );
    return withValueAt(prepared, path, value);
  }, base);

describe.runIf(MODELS)("the k0s model", () => {
  const CONNECTIONS = ["ssh", "localhost", "winRM"];
  const leavesWith = (connection: string): [Path, unknown][] => {
    const isWindows = connection === "winRM";
    // A Windows host is a worker, and refuses some of the fields that the other two cover.
    const isShared = (field: string) => !isWindows && !CONNECTIONS.includes(field);
    return leavesOf("ClusterInputs").filter(
      ([path]) => path[1] !== "hosts" || path[3] === connection || isShared(`${path[3]}`),
    );
  };

  it.for(CONNECTIONS)("reaches the planner with every input, and %s", (connection) => {
    const leaves = leavesWith(connection);
    expect(leaves.length).toBeGreaterThan(100);
    const [cluster] = translate({
      cluster: ["k0s:Cluster", build(leaves, connection === "winRM" ? WINDOWS_CLUSTER : {})],
    });
    const lost = leaves.filter(([path, value]) => JSON.stringify(valueAt(cluster, path)) !== JSON.stringify(value));
    expect(lost.map(([path]) => formatPath(path))).toEqual(["apiVersion", "kind"]);

    const { k0s } = cluster!.spec as K0sSpec;
    const { config, files, warnings } = translateConfig(k0s.config, k0s.version);
    const forHosts = JSON.stringify([config, files]);
    const left = leaves.filter(([path, value]) => path[2] === "config" && !forHosts.includes(JSON.stringify(value)));
    expect(left.map(([path]) => path.at(-2))).toEqual(["flexvolume", "flexvolume"]);
    expect(warnings).toEqual([expect.stringContaining("flexvolume is left out")]);
  });

  it.for(MODELS ? k0sStructs().get("Config")! : [])("has its provider's %s change the spec's options", ([setting]) => {
    const optionsWith = (config: object) => {
      const properties = { spec: { hosts: [{ role: "single", localhost: { enabled: true } }] } };
      const { resources } = read(
        JSON.stringify({ config, resources: { cluster: { type: "k0s:Cluster", properties } } }),
      );
      return (resources[0]!.resource.spec as K0sSpec).options;
    };
    expect(optionsWith({ [`k0s:${setting}`]: setting.startsWith("concurren") ? "7" : "true" })).not.toEqual(
      optionsWith({}),
    );
  });
});
