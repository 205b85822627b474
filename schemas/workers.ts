// The state machines' states, the functions and their IAM rights all derive from this table. Each kind's definition
// names the worker that runs it.

/** Where the service reaches another system. A spec can never set it. */
export interface UrlSetting {
  variable: string;
  /** The construct's prop, and the option of `cdk deploy -c`. */
  prop: string;
  default: string;
}

export const urlIn = (env: Record<string, string | undefined>, setting: UrlSetting): string =>
  env[setting.variable] || setting.default;

export const K0S_RELEASES = {
  variable: "K0S_RELEASES_URL",
  prop: "k0sReleasesUrl",
  default: "https://github.com/k0sproject/k0s/releases/download",
} as const;

export const K0S_CHANNELS = {
  variable: "K0S_CHANNELS_URL",
  prop: "k0sChannelsUrl",
  default: "https://docs.k0sproject.io",
} as const;

/** The setting with the addresses or ranges from which the service logs in, if they are fixed. Commas separate them. */
export const SSH_SOURCES = "SLIPWAY_SSH_SOURCES";

/** It calls the vendors of machines for the SSH worker, which holds no token, and has its ARN in `variable`. */
export const MACHINES_FUNCTION = { variable: "SLIPWAY_MACHINES_ARN", timeoutSeconds: 90 } as const;

/** Each is also the name of a bundle, and of its entry point in `lambdas/handlers/`. */
export const WORKER_NAMES = ["cloud", "ssh"] as const;
export type Worker = (typeof WORKER_NAMES)[number];

/** Also runs the steps that belong to no kind, such as claiming an operation or collecting garbage. */
export const MAIN_WORKER = "cloud" satisfies Worker;

export interface WorkerDefinition {
  /** In its resources' logical IDs, so it must never change. */
  id: string;
  /** Follows "Plan", "Act" and "Check" in the names of its states. */
  stateSuffix: string;
  /** How much it checks in one call: resources, or hosts for a kind that has them. A larger resource goes alone. */
  batchSize: number;
  /** The folders of the secret store that it may read. */
  readsSecrets: ("credentials" | "kubeconfigs" | "secrets" | "ssh-keys")[];
  /** The folders of the bucket that are closed to other workers. */
  bucket: { uploads?: "read" | "write"; backups?: "read" | "write" };
  /** Whether it runs in the construct's `vpc`. */
  joinsVpc: boolean;
  /** Besides the vendors' URLs, which go to every worker that reads credentials. */
  urls: UrlSetting[];
}

export const WORKERS: Record<Worker, WorkerDefinition> = {
  cloud: {
    id: "Cloud",
    stateSuffix: "",
    // One listing covers a whole account.
    batchSize: 10_000,
    readsSecrets: ["credentials", "kubeconfigs", "secrets"],
    bucket: { uploads: "read" },
    joinsVpc: false,
    urls: [],
  },
  ssh: {
    id: "Ssh",
    stateSuffix: " over SSH",
    // As many as one large cluster's check connects to at once.
    batchSize: 30,
    // It logs in to other people's machines, so it holds no vendor's token, nor a kubeconfig that has one.
    readsSecrets: ["secrets", "ssh-keys"],
    bucket: { uploads: "read", backups: "write" },
    joinsVpc: true,
    urls: [K0S_RELEASES, K0S_CHANNELS],
  },
};

/** The API function's setting that holds a worker's ARN. */
export const arnVariable = (worker: Worker): string => `SLIPWAY_${worker.toUpperCase()}_WORKER_ARN`;

export function perWorker<T>(make: (worker: Worker) => T): Record<Worker, T> {
  return Object.fromEntries(WORKER_NAMES.map((worker) => [worker, make(worker)])) as Record<Worker, T>;
}
