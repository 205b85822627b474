import type { Starter } from "../definition.ts";
import type { MachineVendor } from "./machine-vendors.ts";

const K0S_AND_BACKUPS = `
  k0s:
    # Raising it upgrades the controllers one at a time, then the workers.
    version: v1.34.3+k0s.0
    # The rest of k0s's own ClusterConfig goes here too.
    # config:
    #   spec:
    #     telemetry: { enabled: false }
  # Scheduled backups of the cluster's state.
  # backups: { every: 24h, keep: 7 }`;

export const starter: Starter = {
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
      # installFlags: [--labels=zone=a]${K0S_AND_BACKUPS}`,
};

const OFFERS: Record<MachineVendor, { title: string; location: string; small: string; large: string }> = {
  hetzner: { title: "Hetzner Cloud servers", location: "fsn1", small: "cpx22", large: "cpx32" },
  digitalocean: { title: "DigitalOcean Droplets", location: "fra1", small: "s-2vcpu-4gb", large: "s-4vcpu-8gb" },
};

export function machineStarter(provider: MachineVendor): Starter {
  const { title, location, small, large } = OFFERS[provider];
  return {
    summary: `A k0s cluster on ${title}, which Slipway makes, and replaces when they die.`,
    stepsBefore: () => [`slipway credential set ${provider}`],
    spec: () => `
  machines:
    provider: ${provider}
    location: ${location}
    controllers:
      # A new size replaces the machines one at a time.
      size: ${small}
      # One will do. Three survive the loss of one, and get a load balancer.
      count: 1
    pools:
      - name: web
        size: ${large}
        count: 2
        # installFlags: [--labels=tier=web]
    # Who may reach SSH, besides a service with a fixed address. With neither, anyone may.
    # A service without a fixed address has to be in this list.
    # allowSsh: [203.0.113.0/24]
    # A machine that has been down this long is restarted, and after as long again replaced.
    # healing: { after: 4m, perHour: 2 }${K0S_AND_BACKUPS}`,
  };
}
