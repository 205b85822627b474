import type { K0sSpec } from "../../../../schemas/kinds/k0s/cluster.ts";
import type { HostSpec } from "../../../../schemas/kinds/k0s/host.ts";
import type { ActResult, Attempt, Mark } from "../../../engine/provider.ts";
import type { Remote } from "../../../vendors/ssh/remote.ts";
import type { HostActContext } from "../context.ts";
import type { HostSettings } from "../host/facts.ts";
import type { Host, Setup, Variables } from "../host/host.ts";
import type { HostRecord, InventoryEntry } from "../memo.ts";
import { revealChartValues, revealConfig, revealVariables, secretsDigest, withValuesAsText } from "../secrets.ts";
import type { ControllerApis } from "./apis.ts";
import type { JoinTokens } from "./tokens.ts";

/** What the actions of one step share. */
export interface HostSession {
  name: string;
  remote: Remote;
  apis: ControllerApis;
  inventory: InventoryEntry[];
  tokens: JoinTokens;
  /** The UID of kube-system, by the controller that has told it. */
  clusterIds: Map<string, string>;
  /** The controller install that is under way. Workers in the same stage wait until it has started k0s. */
  controllerInstall?: Promise<unknown>;
  mark: Mark;
  /** There is none while the cluster is being deleted. */
  spec: K0sSpec | undefined;
  context: HostActContext;
  host(id: string): HostRecord;
  /** The jobs that can be run on a host. */
  on(host: HostRecord): Host;
  knows(id: string): boolean;
  /** Undefined for a host that the spec no longer lists. */
  specOf(id: string): HostSpec | undefined;
}

export function variablesOf({ context, specOf }: HostSession, id: string): Promise<Variables> {
  return revealVariables(context, specOf(id)?.environment);
}

/** A list of pods costs more than other questions. */
export const PODS_POLL_SECONDS = 2;

/** Asks often at first, which is when most things become ready. */
export function waiting({ elapsedSeconds }: Attempt, note: string, checkpoint?: string, seconds = 0.5): ActResult {
  return { status: "waiting", retryAfterSeconds: elapsedSeconds < 90 ? seconds : 10, note, checkpoint };
}

export async function configText({ context }: HostSession, config: unknown): Promise<string> {
  return config === undefined ? "" : JSON.stringify(await revealConfig(context, config), null, 2);
}

export async function installedText({ context, spec }: HostSession, settings: HostSettings): Promise<string> {
  const config = withValuesAsText(settings.config, await revealChartValues(context, settings.config));
  return JSON.stringify({ ...settings, config, secrets: await secretsDigest(context, settings, spec) });
}

export async function setupOf(session: HostSession, settings: HostSettings): Promise<Setup> {
  return {
    args: settings.args,
    config: await configText(session, settings.config),
    variables: await revealVariables(session.context, settings.environment),
    installed: await installedText(session, settings),
  };
}
