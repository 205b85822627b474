import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { createApi } from "../../lambdas/api/app.ts";
import type { Answer } from "../../lambdas/engine/access/questions.ts";
import { accessTasks } from "../../lambdas/engine/access/remove.ts";
import { SECOND, systemClock } from "../../lambdas/engine/clock.ts";
import { dispatch } from "../../lambdas/engine/dispatch.ts";
import { messageOf } from "../../lambdas/engine/errors.ts";
import { isGcDue } from "../../lambdas/engine/gc/gc.ts";
import { withUseMarks } from "../../lambdas/engine/gc/markers.ts";
import { GC_TASK } from "../../lambdas/engine/gc/ports.ts";
import { randomId } from "../../lambdas/engine/ids.ts";
import { readableResources } from "../../lambdas/engine/listing.ts";
import { withLeaseVoided } from "../../lambdas/engine/loop/lease.ts";
import { takeOverNotifications } from "../../lambdas/engine/notifications/notifier.ts";
import type { Clock, Log, Ports, Store, Telemetry } from "../../lambdas/engine/ports.ts";
import { takeOverRollouts } from "../../lambdas/engine/rollouts/launch.ts";
import { createStore } from "../../lambdas/engine/store/store.ts";
import { workerHandler } from "../../lambdas/engine/worker.ts";
import { apiProviders } from "../../lambdas/handlers/api-providers.ts";
import { cloudProviders } from "../../lambdas/handlers/cloud-providers.ts";
import { withClusterApis } from "../../lambdas/handlers/clusters.ts";
import { machineDrivers } from "../../lambdas/handlers/machine-drivers.ts";
import { sshProviders } from "../../lambdas/handlers/ssh-providers.ts";
import { settingsProvider } from "../../lambdas/providers/settings/provider.ts";
import { answerCalls } from "../../lambdas/vendors/machines/calls.ts";
import { DEFAULT_CREDENTIAL, VENDORS } from "../../schemas/kinds/vendors.ts";
import { closeNow, listenOnLoopback } from "../listen.ts";
import { folderUploads } from "./adapters/uploads.ts";
import { LocalWorkflows } from "./adapters/workflows.ts";
import { createGateway, UPLOADS_PATH } from "./gateway.ts";
import type { Mode } from "./home.ts";
import type { LocalStorage } from "./storage.ts";

export interface RuntimeOptions {
  storage: LocalStorage;
  mode: Mode;
  env: NodeJS.ProcessEnv;
  log: Log;
  /** Whom requests are recorded as coming from. */
  user: string;
  port?: number | undefined;
  clock?: Clock;
  telemetry?: Telemetry | undefined;
  isShortLived?: boolean | undefined;
}

export interface Runtime {
  url: string;
  token: string;
  workflows: LocalWorkflows;
  clients: { present: number; ever: number };
  /** Voids the leases of a predecessor, which the folder's lock proves dead, and takes up its work. */
  resumeAbandonedWork(): Promise<void>;
  /** The same for its own executions that have failed, once no other could hold a lease. */
  resumeWhenIdle(): void;
  pause: Store["pause"];
  /** For a service that has no sweep to do them. */
  startDueChores(): Promise<void>;
  stop(): Promise<void>;
}

/** The API handler, state machines and step handlers that AWS would run, behind a loopback port. */
export async function startRuntime(options: RuntimeOptions): Promise<Runtime> {
  const { storage, mode, env, log, user, port, clock, telemetry, isShortLived } = options;
  const server = createServer({ requestTimeout: 0 });
  const url = await listenOnLoopback(server, port);
  const token = randomId(32);

  const uploads = folderUploads(storage.uploadsFolder, (ticket) => `${url}${UPLOADS_PATH}/${ticket}`);
  const wait = clock && ((seconds: number) => clock.sleep(seconds * SECOND));
  const workflows = new LocalWorkflows(
    (event) => worker(event),
    wait,
    (error) => {
      log.error("Execution failed", { error: messageOf(error) });
      // A service that a command started has no sweep to restart the operation, and the command is waiting for it.
      resumeWhenIdle();
    },
  );
  const ports: Ports = withUseMarks({
    mode,
    log,
    uploads,
    workflows,
    telemetry,
    isShortLived,
    askWorker: (_worker, input) => worker({ step: "answer", input }) as Promise<Answer>,
    clock: clock ?? systemClock,
    store: createStore(storage.table, storage.blobs, clock ?? systemClock),
    vault: storage.vault,
    backups: storage.backups,
    machine: mode === "embedded" ? { agentSocket: env.SSH_AUTH_SOCK, searchPath: env.PATH } : undefined,
    presetCredential({ provider, name }) {
      const vendor = VENDORS.find((each) => each.name === provider);
      return (vendor && name === DEFAULT_CREDENTIAL && env[vendor.tokenVariable]?.trim()) || undefined;
    },
  });
  // There are no simulated hosts, and a sandbox must not touch real ones.
  const providers = {
    ...cloudProviders(env),
    ...(mode !== "sandbox" && sshProviders(env, ports, answerCalls(ports, machineDrivers(env)))),
  };
  const worker = workerHandler(ports, { ...withClusterApis(ports, providers), Settings: settingsProvider(ports) });

  const resumeAbandonedWork = async (): Promise<void> => {
    await takeOverNotifications(ports);
    for await (const listed of readableResources(ports)) {
      const resource = await ports.store.resources.update(listed, (current) => current && withLeaseVoided(current));
      if (resource === undefined) continue;
      await ports.store.resources.reindex(resource);
      await dispatch(ports, resource);
    }
    await takeOverRollouts(ports);
  };

  const resumeWhenIdle = (): void =>
    void workflows
      .idle()
      .then(resumeAbandonedWork)
      .catch(() => undefined);

  const clients = { present: 0, ever: 0 };
  const onAttach = (): (() => void) => {
    clients.present++;
    clients.ever++;
    return () => clients.present--;
  };
  const asked = mode === "sandbox" ? cloudProviders(env) : apiProviders(env);
  const gateway = createGateway({ api: createApi(ports, asked, () => user), uploads, token, onAttach });
  server.on("request", getRequestListener(gateway.fetch, { overrideGlobalObjects: false }));

  return {
    url,
    token,
    workflows,
    clients,
    resumeAbandonedWork,
    resumeWhenIdle,
    pause: ports.store.pause,
    async startDueChores() {
      for (const rest of await accessTasks(ports)) await workflows.startSweep({ rest });
      if (await isGcDue(ports)) await workflows.startSweep({ rest: GC_TASK });
    },
    async stop() {
      workflows.stop();
      await closeNow(server);
    },
  };
}
