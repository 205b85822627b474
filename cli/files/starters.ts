import { KINDS, type Kind } from "../../schemas/kinds/registry.ts";
import { API_VERSION } from "../../schemas/kinds/resource.ts";
import { toYaml } from "../../schemas/values/yaml-text.ts";

/** Hidden, so that `-f FOLDER` does not take it for a spec. */
export const SCHEMA_FILE = ".slipway.schema.json";

interface Starter {
  summary: string;
  /** A comment that starts in lower case is a field to switch on. */
  spec(name: string): string;
}

const STARTERS: Record<Kind, Starter> = {
  DigitalOceanCluster: {
    summary: "A DigitalOcean Kubernetes cluster.",
    spec: () => `
  # Changing the region later replaces the cluster.
  region: fra1
  # The least version to run. To see what is on offer: slipway versions doks
  version: "1.34"
  # A highly available control plane, which costs extra.
  # ha: true
  # Patch releases, installed in a weekly window (UTC).
  # autoUpgrade: true
  # maintenancePolicy: { day: sunday, startTime: "04:00" }
  nodePools:
    - name: web
      size: s-2vcpu-4gb
      nodeCount: 2
      # With these, nodeCount is only where the pool starts.
      # autoScale: true
      # minNodes: 1
      # maxNodes: 5`,
  },
  K0sCluster: {
    summary: "A k0s cluster on Linux hosts that SSH reaches.",
    spec: () => `
  hosts:
    # Put in your own addresses. One controller will do, and three survive the loss of one.
    - role: controller
      ssh:
        address: 192.0.2.10
        # This is root, or a user with sudo and no password.
        user: root
        # Or store the key with "slipway secret set NAME", and write key: { secretRef: NAME }.
        keyPath: ~/.ssh/id_ed25519
    - role: worker
      ssh:
        address: 192.0.2.11
        user: root
        keyPath: ~/.ssh/id_ed25519
      # installFlags: [--labels=zone=a]
  k0s:
    # Raising it upgrades the controllers one at a time, then the workers.
    version: v1.34.3+k0s.0
    # The rest of k0s's own ClusterConfig goes here too.
    # config:
    #   spec:
    #     telemetry: { enabled: false }
  # Scheduled backups of the cluster's state.
  # backups: { every: 24h, keep: 7 }`,
  },
  Mk8sCluster: {
    summary: "A Control Plane managed Kubernetes cluster.",
    spec: (name) => `
  # It can only go up.
  version: 1.34.2
  # Who may reach the Kubernetes API. Put in your own addresses: without a firewall, everyone may.
  firewall:
    - sourceCIDR: 203.0.113.0/24
  # There is a kubeconfig only with this. Make it first: cpln serviceaccount create --name kubectl
  # kubeconfigServiceAccount: kubectl
  provider:
    # Machines of your own. Add each with: slipway join mk8s/${name} --pool general
    # In its place, aws, azure, gcp, hetzner and others have Control Plane make the machines.
    generic:
      # Where Control Plane runs the control plane.
      location: aws-eu-central-1
      nodePools:
        - name: general
  # addOns:
  #   headlamp: {}`,
  },
  Gvc: {
    summary: "A Control Plane GVC, which holds workloads. Deploy those with cpln.",
    spec: () => `
  staticPlacement:
    # Where the workloads run: Control Plane's locations, or your own.
    locationLinks: [aws-eu-central-1]
  # Variables that the workloads can inherit.
  # env:
  #   - { name: REGION, value: eu }
  # loadBalancer: { dedicated: true }`,
  },
  ControlPlaneLocation: {
    summary: "A Control Plane location of your own. An mk8s cluster serves it by naming it in addOns.byok.location.",
    spec: () => `
  description: Our own machines
  # Keeps workloads away from it.
  # enabled: false`,
  },
  ControlPlaneSecret: {
    summary: "A Control Plane secret, such as the token with which it makes an mk8s cluster's machines.",
    spec: (name) => `
  # The type decides the fields of data. Others are dictionary, docker, keypair, tls and userpass.
  type: opaque
  data:
    # The value stays out of this file. Store it with: slipway secret set ${name}
    payload: { secretRef: ${asYaml(name)} }`,
  },
};

export function starterOf(kind: Kind, name: string): string {
  const { summary, spec } = STARTERS[kind];
  return `# yaml-language-server: $schema=./${SCHEMA_FILE}
# ${summary}
apiVersion: ${API_VERSION}
kind: ${kind}
metadata:
  name: ${asYaml(name)}
  # labels: { env: staging }
policy:
  # What a check does about a difference: repair it if that is safe, report it, or ignore it.
  drift: repair
  # If true, deletion and replacement are refused.
  protect: false
spec:${spec(name)}
`;
}

/** The commands that must have run before a starter can be applied. */
export function stepsBefore(kind: Kind, name: string): string[] {
  const { provider } = KINDS[kind];
  return [
    ...(provider ? [`slipway credential set ${provider}`] : []),
    ...(kind === "ControlPlaneSecret" ? [`slipway secret set ${name}`] : []),
  ];
}

/** A name such as `null` or `007` needs quotes. */
function asYaml(name: string): string {
  return toYaml(name).trimEnd();
}
