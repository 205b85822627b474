import pLimit, { type LimitFunction } from "p-limit";
import { idOf } from "../../../../schemas/kinds/k0s/connection.ts";
import type { Actor, ActResult, Attempt } from "../../../engine/provider.ts";
import { Remote } from "../../../vendors/ssh/remote.ts";
import type { HostActContext } from "../context.ts";
import { hostOf } from "../host/host.ts";
import type { Input } from "../input.ts";
import { type ClusterTarget, isController } from "../memo.ts";
import { ControllerApis } from "./apis.ts";
import { backUp, checkArchive, prune, restore } from "./backups.ts";
import { applyHooks } from "./hooks.ts";
import { install, start } from "./install.ts";
import { storeKubeconfig } from "./kubeconfig.ts";
import { applyManifests } from "./manifests.ts";
import { label } from "./nodes.ts";
import { preflight } from "./preflight.ts";
import { adopt, conceal, place, prepare } from "./prepare.ts";
import { pruneObject } from "./prune-object.ts";
import { evict, remove, reset, unmark } from "./remove.ts";
import { renew, restart, validate } from "./restart.ts";
import type { HostSession } from "./session.ts";
import { JoinTokens } from "./tokens.ts";

/** Above this many hosts, a worker's connection is closed after each call, to stay inside Lambda's 1,024 files. */
const MOST_OPEN_CONNECTIONS = 200;

/** The actions that count as a change for the `apply.before` and `apply.after` hooks. */
const CHANGES: Input["do"][] = ["install", "restart", "remove", "evict", "manifests", "prune-object"];

export function actor(target: ClusterTarget, context: HostActContext): Actor<Input> {
  const session = sessionOf(target, context);
  const isLarge = (target.memo?.hosts.length ?? 0) > MOST_OPEN_CONNECTIONS;
  const hasHooks = target.goal.spec?.hosts.some(({ hooks }) => hooks?.apply || hooks?.connect);
  let begun: Promise<void> | undefined;
  // A host's lock lets one change through at a time.
  const queues = new Map<string, LimitFunction>();

  return {
    async act(input, attempt) {
      if (hasHooks && CHANGES.includes(input.do)) {
        begun ??= context.remember((memo) => ({ ...memo, hooksDone: [] }));
        await begun;
      }
      const queue = queues.get(input.host) ?? pLimit(1);
      queues.set(input.host, queue);
      const keepsConnection = !isLarge || !session.knows(input.host) || isController(session.host(input.host));
      return await queue(() =>
        perform(session, input, attempt).finally(() => keepsConnection || session.remote.disconnect(input.host)),
      );
    },
    close: () => session.remote.close(),
  };
}

function sessionOf({ name, mark, memo, goal }: ClusterTarget, context: HostActContext): HostSession {
  const hosts = new Map(memo?.hosts.map((host) => [host.id, host]));
  const specs = new Map(goal.spec?.hosts.map((host) => [idOf(host), host]));
  const remote = new Remote(context);
  return {
    name,
    mark,
    context,
    remote,
    apis: new ControllerApis(remote, context, mark),
    inventory: memo?.inventory ?? [],
    tokens: new JoinTokens(remote, context, memo?.tokens),
    clusterIds: new Map(),
    spec: goal.spec,
    on: (host) => hostOf(host, mark),
    knows: (id) => hosts.has(id),
    specOf: (id) => specs.get(id),
    host(id) {
      const host = hosts.get(id);
      if (host === undefined) throw new Error(`The memo has no host ${id}.`);
      return host;
    },
  };
}

function perform(session: HostSession, input: Input, attempt: Attempt): Promise<ActResult> {
  switch (input.do) {
    case "adopt":
      return adopt(session, input);
    case "prepare":
      return prepare(session, input, attempt);
    case "place":
      return place(session, input);
    case "conceal":
      return conceal(session, input);
    case "hooks":
      return applyHooks(session, input);
    case "validate":
      return validate(session, input);
    case "preflight":
      return preflight(session, input);
    case "renew":
      return renew(session, input, attempt);
    case "label":
      return label(session, input);
    case "install":
      return install(session, input, attempt);
    case "retire-tokens":
      return session.tokens.retire(session.host(input.host));
    case "start":
      return start(session, input, attempt);
    case "restart":
      return restart(session, input, attempt);
    case "remove":
      return remove(session, input, attempt);
    case "evict":
      return evict(session, input, attempt);
    case "manifests":
      return applyManifests(session, input);
    case "prune-object":
      return pruneObject(session, input);
    case "kubeconfig":
      return storeKubeconfig(session, input);
    case "backup":
      return backUp(session, input);
    case "prune":
      return prune(session, input);
    case "check-archive":
      return checkArchive(session, input);
    case "restore":
      return restore(session, input);
    case "reset":
      return reset(session, input.host);
    case "unmark":
      return unmark(session, input.host);
  }
}
