import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../engine/clock.ts";
import { SlipwayError, TransientError } from "../../engine/errors.ts";
import type { Mark } from "../../engine/provider.ts";
import { parseKubeconfig } from "../../engine/toolkit/kubeconfig.ts";
import { type ApiAccess, Kubernetes } from "../../vendors/kubernetes/client.ts";
import type { SshContext } from "../../vendors/ssh/login.ts";
import { Remote } from "../../vendors/ssh/remote.ts";
import { sh } from "../../vendors/ssh/script.ts";
import { dialFrom } from "../../vendors/ssh/tunnel.ts";
import { hostOfUrl } from "./host/facts.ts";
import { FILES } from "./host/linux/layout.ts";
import { type HostRecord, isController, type Memo, markText } from "./memo.ts";

/** How long a controller has to itself, before the next is tried beside it. */
const HEAD_START = 2 * SECOND;
const LINGER = 2 * SECOND;
const PATIENCE_SECONDS = 5 * 60;

/** Holds the client that an observation has left open. */
function doorOf({ once }: SshContext, mark: Mark): Promise<{ api?: Kubernetes | undefined }> {
  return once(`k0s door ${mark.resourceId}`, async () => ({}));
}

/** A health check follows an observation at once. Another login would count towards limits such as ufw's 6 in 30 seconds. */
export async function leaveOpen(context: SshContext, mark: Mark, api: Kubernetes): Promise<void> {
  const door = await doorOf(context, mark);
  door.api?.close();
  door.api = api;
  const shut = (): void => {
    if (door.api !== api) return;
    door.api = undefined;
    api.close();
  };
  sleep(LINGER, undefined, { ref: false }).then(shut, shut);
}

/** Enters through the first controller whose API is ready. */
export async function enterCluster(context: SshContext, mark: Mark, memo: Memo | undefined): Promise<Kubernetes> {
  const door = await doorOf(context, mark);
  const { api: leftOpen } = door;
  door.api = undefined;
  if (leftOpen) return leftOpen;

  const controllers = (memo?.hosts ?? []).filter(isController);
  controllers.sort((one, other) => Number(!one.joinedAs) - Number(!other.joinedAs));
  const attempts: Promise<Kubernetes>[] = [];
  const firstReady = (): Promise<Kubernetes | undefined> => Promise.any(attempts).catch(() => undefined);
  let entered: Kubernetes | undefined;
  for (const host of controllers) {
    attempts.push(enterAt(context, mark, host, controllers.length > 1));
    entered = await Promise.race([firstReady(), sleep(HEAD_START, undefined, { ref: false })]);
    if (entered) break;
  }
  entered ??= await firstReady();
  for (const attempt of attempts) attempt.then((api) => api === entered || api.close()).catch(() => undefined);
  // If all have failed, the first says why.
  return entered ?? (await (attempts[0] ?? Promise.reject(notRunning("The cluster has no controller yet."))));
}

async function enterAt(context: SshContext, mark: Mark, host: HostRecord, mustBeReady: boolean): Promise<Kubernetes> {
  const remote = new Remote(context);
  try {
    const api = await openApi(remote, context, mark, host, () => remote.close());
    if (mustBeReady) await requireReady(api);
    return api;
  } catch (error) {
    remote.close();
    throw error;
  }
}

export async function requireReady(api: Kubernetes): Promise<void> {
  await api.stream("GET", "/readyz", { seconds: 5 }, (body) => body.toArray());
}

/**
 * The controller's own API server, at the address and port at which k0s itself reaches it. The credential is read for
 * each use, and never stored. A host without the mark may be another cluster's by now.
 */
export async function openApi(
  remote: Remote,
  { conceal }: SshContext,
  mark: Mark,
  host: HostRecord,
  close = (): void => undefined,
): Promise<Kubernetes> {
  const file = `${host.paths.data}/pki/admin.conf`;
  const script = sh`
    [ -e ${file} ] && [ -e ${FILES.owner} ] && [ "$(cat ${FILES.owner})" = ${markText(mark)} ] || exit 0
    cat ${file}`;
  const sections = await remote.run(host, { purpose: "read the admin kubeconfig", script });
  const access = adminAccessIn(sections.get("output") ?? "", host, conceal);
  const [address, port] = [hostOfUrl(access.server) ?? "", Number(new URL(access.server).port || 443)];
  return new Kubernetes(access, { open: () => dialFrom(remote, host, address, port), close });
}

function adminAccessIn(kubeconfig: string, { id }: HostRecord, conceal: (secret: string) => void): ApiAccess {
  try {
    const access = parseKubeconfig(kubeconfig);
    for (const secret of Object.values(access.user)) conceal(secret);
    if (URL.canParse(access.server)) return access;
  } catch {
    // The parser's words may quote the key. k0s writes the file anew at each start.
  }
  throw notRunning(`${id} has no admin credential of this cluster.`, id);
}

function notRunning(message: string, host?: string): SlipwayError {
  const remedy = "See that k0s runs on a controller, then carry on with: slipway reconcile";
  return new TransientError("ClusterUnreachable", message, { host, remedy, patienceSeconds: PATIENCE_SECONDS });
}

export function isUnreachable(error: unknown): error is SlipwayError {
  return error instanceof SlipwayError && error.name === "ClusterUnreachable";
}
