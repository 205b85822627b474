/** What a cluster needs in order to work in containers that reach no registry. The stand-in accepts the same. */

const DISABLED_COMPONENTS = [
  // These run as pods, whose images are out of reach.
  ...["konnectivity-server", "coredns", "kube-proxy", "metrics-server", "network-provider", "windows-node"],
  // These call out for charts and updates.
  ...["helm", "autopilot", "update-prober"],
];

const CONTROLLER_FLAGS = [`--disable-components=${DISABLED_COMPONENTS.join(",")}`];

/** Hosts have the machine's cgroups, which may be version 1. */
const NODE_FLAGS = ["--ignore-pre-flight-checks"];

export type Role = "controller" | "controller+worker" | "single" | "worker";

/** What to add to a host's `installFlags`. The flags that select the role itself are not among them. */
export const installFlags: Record<Role, string[]> = {
  controller: CONTROLLER_FLAGS,
  "controller+worker": [...CONTROLLER_FLAGS, ...NODE_FLAGS],
  single: [...CONTROLLER_FLAGS, ...NODE_FLAGS],
  worker: NODE_FLAGS,
};

/** For `spec.k0s.config`. */
export const k0sConfig = {
  apiVersion: "k0s.k0sproject.io/v1beta1",
  kind: "ClusterConfig",
  metadata: { name: "k0s" },
  spec: {
    telemetry: { enabled: false },
    // The balancer would be a pod.
    network: { provider: "custom", nodeLocalLoadBalancing: { enabled: false } },
    workerProfiles: [
      {
        // Every worker takes the profile of this name unless told otherwise.
        name: "default",
        // A host can write neither to the machine's cgroups nor to its kernel settings.
        values: {
          cgroupsPerQOS: false,
          failCgroupV1: false,
          enforceNodeAllocatable: ["none"],
          featureGates: { KubeletInUserNamespace: true },
        },
      },
    ],
  },
};

/** Any network configuration makes a Node ready. `k0s reset` removes only Calico's and kube-router's. */
export const CNI_FILES = {
  "/etc/cni/net.d/10-lab.conflist": JSON.stringify({
    cniVersion: "1.0.0",
    name: "lab",
    plugins: [{ type: "loopback" }],
  }),
};
