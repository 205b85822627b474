import { type Fleet, STAND_IN_VERSION } from "../../support/hosts/index.ts";
import { recordProcess } from "../../support/hosts/toolbox.ts";
import { aK0sCluster, type HostOutline } from "../../support/specs.ts";
import { standInBinary } from "../../support/stand-in/binary.ts";

/** A value for every sort of secret that a user gives. */
export const MARKERS = {
  token: "marker-provider-token",
  nextToken: "marker-next-provider-token",
  wrongToken: "marker-wrong-provider-token",
  dataSource: "marker-kine-password",
  // keepalived allows eight characters.
  authPass: "mArK3rVr",
  helmPassword: "marker-helm-password",
  namedSecret: "marker-named-secret",
  brokenKey: "marker-broken-ssh-key",
};

export const SECRET_NAME = "charts";

const repository = (name: string, password: unknown) => ({ name, url: `https://${name}.invalid`, password });

/** A k0s cluster with a marker in every secret field of its config. */
export function aMarkedCluster(fleet: Fleet, hosts: HostOutline[], name = "edge") {
  const vrrpInstances = [{ virtualIPs: ["10.0.0.100/24"], authPass: MARKERS.authPass }];
  const repositories = [repository("inline", MARKERS.helmPassword), repository("named", { secretRef: SECRET_NAME })];
  const spec = {
    storage: {
      type: "kine",
      kine: { dataSource: `sqlite:///var/lib/k0s/db/state.db?_auth_pass=${MARKERS.dataSource}` },
    },
    network: { controlPlaneLoadBalancing: { enabled: true, type: "Keepalived", keepalived: { vrrpInstances } } },
    extensions: { helm: { repositories } },
  };
  return aK0sCluster(fleet, hosts, { k0s: { version: STAND_IN_VERSION, config: { spec } } }, { name });
}

/** The stand-in, in its host's process list. The programs that it is made of are left out: the real k0s runs none. */
export const RECORDED_K0S = Buffer.from(
  `#!/bin/sh\n${recordProcess("k0s")}\nHOST_PROCESSES=/dev/null\n${standInBinary()}`,
);

/** A k0s that refuses every config, and quotes its secrets in saying so. */
export const TALKATIVE_K0S = Buffer.from(`#!/bin/sh
case "$*" in
version) echo ${STAND_IN_VERSION} ;;
*validate*) grep -E 'dataSource|authPass|password' >&2; exit 1 ;;
esac
`);
