import { assignments } from "./shell.ts";

/** In seconds. */
export interface Delays {
  /** From the start of the service. The stand-in's clock has whole seconds, so these end up to a second early. */
  firstApi: number;
  joinedApi: number;
  node: number;
  /** From when a worker's Node is Ready until its status socket opens. */
  status: number;
  /** What a command takes, by its first word. */
  commands: Record<string, number>;
}

/** About those of real k0s on a busy machine. See docs/operations/k0s-speed.md. */
export const REAL_DELAYS: Delays = {
  firstApi: 10,
  joinedApi: 16,
  node: 7,
  status: 5,
  commands: {
    config: 0.29,
    sysinfo: 0.29,
    help: 0.29,
    install: 0.83,
    token: 0.31,
    kubectl: 0.29,
    status: 0.29,
    etcd: 0.24,
    kubeconfig: 0.37,
  },
};

/** Lines for the end of a host's settings, which take the place of `readyAfter.seconds`. */
export const delaySettings = ({ firstApi, joinedApi, node, status, commands }: Delays): string =>
  assignments({
    first_api_seconds: firstApi,
    joined_api_seconds: joinedApi,
    node_seconds: node,
    status_seconds: node + status,
    command_seconds: Object.entries(commands)
      .map(([command, seconds]) => `${command}=${seconds}`)
      .join(" "),
  });
