import pLimit from "p-limit";
import type { Backup } from "../../../schemas/api/backups.ts";
import type { Problem } from "../../../schemas/api/problem.ts";
import { isIgnored } from "../../../schemas/kinds/ignore.ts";
import type { K0sSpec } from "../../../schemas/kinds/k0s/cluster.ts";
import { translateConfig } from "../../../schemas/kinds/k0s/config-translation.ts";
import type { HostSpec } from "../../../schemas/kinds/k0s/host.ts";
import { namedSystem } from "../../../schemas/kinds/k0s/host-system.ts";
import { SlipwayError, TransientError } from "../../engine/errors.ts";
import { sha256 } from "../../engine/ids.ts";
import type { Observation, Unreadable } from "../../engine/provider.ts";
import { mayClaim } from "../../engine/toolkit/ownership.ts";
import type { Kubernetes } from "../../vendors/kubernetes/client.ts";
import { unreachable as unreachableError } from "../../vendors/ssh/errors.ts";
import { NoShellError, Remote } from "../../vendors/ssh/remote.ts";
import { SignInRejectedError } from "../../vendors/winrm/errors.ts";
import { accountIn } from "./break-glass.ts";
import type { HostContext } from "./context.ts";
import { leaveOpen, openApi } from "./entrance.ts";
import { gatherFacts, type HostFacts, isMember } from "./host/facts.ts";
import { filesOf, type WantedFile } from "./host/files.ts";
import { hostOf } from "./host/host.ts";
import { namesIn } from "./manifests.ts";
import {
  type ClusterTarget,
  type HostRecord,
  hostsOf,
  isController,
  markText,
  type ObjectName,
  recordOf,
} from "./memo.ts";
import { type ReleaseSettings, releaseOf, resolveChannel } from "./releases.ts";
import {
  type ChartValues,
  type Database,
  databaseOf,
  manifestSecretsDigest,
  revealChartValues,
  secretsDigest,
} from "./secrets.ts";
import { findSharedAddresses } from "./shared-network.ts";

const DEFAULT_CONCURRENCY = 30;
/** Windows counts wrong passwords until none has come for a while: 10 or 30 minutes, unless a policy says otherwise. */
const LOCKOUT_WINDOW_SECONDS = 60 * 60;
/**
 * The faults that are normal on a first boot. ufw shuts out whoever connects 6 times in 30 seconds, and fail2ban
 * whoever fails 5 logins, of which two minutes at this pace make 4.
 */
const BOOT_RETRY_SECONDS: Record<string, number> = { HostUnreachable: 10, KeyRejected: 40 };

export interface ListedHost {
  record: HostRecord;
  /** How the host was set up, which the spec may no longer say. */
  known: HostRecord | undefined;
  /** Undefined for a host that is to leave the cluster. */
  spec?: HostSpec | undefined;
  index?: number | undefined;
}

export interface SeenHost extends ListedHost {
  facts: HostFacts;
  /** With the digests of what they should hold, where that is known beforehand. These never enter a plan. */
  files: (WantedFile & { digest: string | undefined })[];
  secrets: string | undefined;
  /** Its address on a network that the hosts were seen to share, where there was a choice. */
  sharedAddress?: string | undefined;
}

export interface UnreachableHost extends ListedHost {
  error: SlipwayError;
}

export interface Facts {
  hosts: SeenHost[];
  /** Those that could not be read, and that the plan can do without. */
  unreachable: UnreachableHost[];
  /** The version to install. There is none if no host's binary is downloaded and the spec names none. */
  version: string | undefined;
  /** Newest first. They are read only where one may be due. */
  backups: Backup[];
  /** What kine's data source names. */
  database: Database | undefined;
  /** Whether a secret among the manifests has another value than was applied. */
  hasNewManifestSecrets: boolean;
  /** What the spec's manifests name, and why some cannot be read. */
  manifests: { objects: ObjectName[]; problems: Problem[] };
  /** The UID of the stored token's account, or empty if that is gone. Undefined if no API server has told. */
  account?: string | undefined;
  /** These never enter a plan. */
  chartValues: ChartValues[];
}

export async function observe(
  target: ClusterTarget,
  context: HostContext,
  releases: ReleaseSettings,
): Promise<Observation<Facts>> {
  const { hosts, unreachable, account } = await readHosts(target, context);
  const controller = hosts.find(
    (host) => isController(host.record) && isMember(host.facts) && isOursOrClaimed(target, host.facts),
  );
  const goal = target.goal.intent === "apply" ? target.goal : undefined;
  // Without a controller that answers, an unreachable one may hold the cluster's only data. Only a restore may go on
  // without it.
  const isNeeded = (host: UnreachableHost): boolean =>
    target.restore ? host.spec !== undefined : goal !== undefined && !controller && host.record.joinedAs !== undefined;
  const fatal = unreachable.filter((host) => isFatal(target, host) || isNeeded(host));
  const [first, ...others] = fatal.map(({ error }) => error);
  const skipSeconds = unreachable.some(({ error }) => error instanceof SignInRejectedError)
    ? LOCKOUT_WINDOW_SECONDS
    : undefined;
  if (first)
    return { presence: "unreadable", error: combine(first, others), skipSeconds, expected: goal && firstBoot(fatal) };

  const version = await versionToInstall(target, controller?.facts.binary?.version, releases);
  const backups = target.isBackingUp || goal?.spec.backups ? await context.listBackups() : [];
  const secrets = goal && (await manifestSecretsDigest(context, goal.spec));
  const hasNewManifestSecrets = secrets !== undefined && !hosts.some(({ facts }) => facts.manifestSecrets === secrets);
  const database = goal && (await databaseOf(context, goal.spec));
  const facts = {
    hosts: goal ? await withSharedAddresses(hosts, target, goal.spec, context) : hosts,
    unreachable,
    version,
    backups,
    database,
    hasNewManifestSecrets,
    manifests: await namesIn(context, goal?.spec.manifests ?? []),
    account,
    chartValues: await revealChartValues(context, goal?.spec.k0s.config),
  };
  return { presence: controller ? "present" : "absent", facts, skipSeconds };
}

async function withSharedAddresses(
  hosts: SeenHost[],
  { mark }: ClusterTarget,
  spec: K0sSpec,
  context: HostContext,
): Promise<SeenHost[]> {
  const remote = new Remote(context);
  const shared = await findSharedAddresses(remote, mark, spec, hosts).finally(() => remote.close());
  return hosts.map((host) => ({ ...host, sharedAddress: shared.get(host.record.id) }));
}

/** Returns how long to wait, if all of these are new hosts that may still be booting. */
function firstBoot(hosts: UnreachableHost[]): Unreadable["expected"] {
  const paces = hosts.map(({ known, error }) => (known ? 0 : (BOOT_RETRY_SECONDS[error.name] ?? 0)));
  if (paces.includes(0)) return undefined;
  return { summary: "Wait up to 2 minutes for new hosts to start", seconds: 120, everySeconds: Math.max(...paces) };
}

export function isOursOrClaimed({ goal, mark }: ClusterTarget, { owner, hasService }: HostFacts): boolean {
  return owner === markText(mark) || (goal.intent === "apply" && hasService && mayClaim(goal.claim, owner));
}

/** A member that is down does not fail the observation, nor does any error on a host that is being removed. */
function isFatal({ goal }: ClusterTarget, { spec, record, error }: UnreachableHost): boolean {
  if (goal.intent !== "apply") return goal.intent === "delete";
  return spec !== undefined && !(error instanceof TransientError && record.joinedAs !== undefined);
}

async function readHosts(
  target: ClusterTarget,
  context: HostContext,
): Promise<Pick<Facts, "hosts" | "unreachable" | "account">> {
  const remote = new Remote(context);
  const knownHosts = new Map(target.memo?.hosts.map((host) => [host.id, host]));
  const unreachable: UnreachableHost[] = [];
  let entered: { id: string; reading: ReturnType<typeof readAccount> } | undefined;
  const limit = pLimit(target.goal.spec?.options.concurrency.limit ?? DEFAULT_CONCURRENCY);
  const seen = await limit
    .map(hostsOf(target), async (entry) => {
      // The observation has failed already, and 1,000 connection timeouts would only delay it.
      if (unreachable.some((host) => isFatal(target, host))) return [];
      const listed = { ...entry, known: ofSameSystem(knownHosts.get(entry.record.id), entry.record) };
      const wanted = await wantedOn(listed, target.goal.spec, context);
      try {
        const whyDown = target.down?.get(entry.record.id);
        if (whyDown) throw unreachableError(entry.record.id, whyDown);
        const host = { ...wanted, ...(await readAnySystem(remote, target, listed, wanted.files)) };
        if (host.spec && host.facts.isApiReady && isMember(host.facts))
          entered ??= { id: host.record.id, reading: readAccount(remote, context, target, host) };
        return [host];
      } catch (error) {
        if (!(error instanceof SlipwayError)) throw error;
        unreachable.push({ ...listed, error });
        return [];
      } finally {
        if (entered?.id !== entry.record.id) remote.disconnect(entry.record.id);
      }
    })
    .catch((error: unknown) => {
      remote.close();
      throw error;
    });
  const { api, account } = (await entered?.reading) ?? {};
  if (api) await leaveOpen(context, target.mark, api);
  else remote.close();
  return { hosts: seen.flat(), unreachable, account };
}

/** A failed read is not taken for a deleted account. Closing the client closes `remote`. */
async function readAccount(
  remote: Remote,
  context: HostContext,
  { mark }: ClusterTarget,
  { known, record }: ListedHost,
): Promise<{ api: Kubernetes; account: string } | undefined> {
  const asSetUp = { ...(known ?? record), ssh: record.ssh };
  try {
    const api = await openApi(remote, context, mark, asSetUp, () => remote.close());
    return { api, account: await accountIn(api) };
  } catch (error) {
    if (error instanceof SlipwayError) return undefined;
    remote.close();
    throw error;
  }
}

/** A record from another operating system belongs to a machine that has been replaced. */
function ofSameSystem(known: HostRecord | undefined, { system }: HostRecord): HostRecord | undefined {
  return known?.system === system ? known : undefined;
}

/** The other system is tried only if the expected one's script cannot even begin, so a sound host costs one command. */
async function readAnySystem(
  remote: Remote,
  target: ClusterTarget,
  listed: ListedHost,
  files: WantedFile[],
): Promise<ListedHost & { facts: HostFacts }> {
  const read = async (host: ListedHost): Promise<ListedHost & { facts: HostFacts }> => ({
    ...host,
    facts: await readHost(remote, target, host, files),
  });
  return await read(listed).catch((error: unknown) => {
    const { spec, record } = listed;
    if (!(error instanceof NoShellError) || spec === undefined || namedSystem(spec)) throw error;
    const other = recordOf(spec, record, record.system === "linux" ? "windows" : "linux");
    return read({ ...listed, record: other, known: undefined }).catch((second: unknown) => {
      throw second instanceof NoShellError ? error : second;
    });
  });
}

function readHost(
  remote: Remote,
  { goal, mark }: ClusterTarget,
  { record, known }: ListedHost,
  files: WantedFile[],
): Promise<HostFacts> {
  const asSetUp = { ...(known ?? record), ssh: record.ssh };
  return gatherFacts(remote, asSetUp, hostOf(asSetUp, mark), {
    health: goal.intent === "apply",
    adopting: goal.intent === "apply" && goal.claim !== undefined,
    files,
  });
}

async function wantedOn(
  { spec, record }: ListedHost,
  cluster: K0sSpec | undefined,
  context: HostContext,
): Promise<Pick<SeenHost, "files" | "secrets">> {
  if (spec === undefined || cluster === undefined) return { files: [], secrets: undefined };
  const digestOf = async ({ source }: WantedFile): Promise<string | undefined> => {
    if ("content" in source) return sha256(await context.reveal(source.content));
    return "upload" in source ? source.upload : undefined;
  };
  const config = isController(record) ? translateConfig(cluster.k0s.config, cluster.k0s.version).config : undefined;
  return {
    files: await Promise.all(filesOf(spec, cluster).map(async (file) => ({ ...file, digest: await digestOf(file) }))),
    secrets: await secretsDigest(context, { config, environment: spec.environment }, cluster),
  };
}

async function versionToInstall(
  { goal, memo, ignored, restore }: ClusterTarget,
  running: string | undefined,
  releases: ReleaseSettings,
): Promise<string | undefined> {
  if (goal.intent !== "apply") return undefined;
  const { hosts, k0s } = goal.spec;
  if (running && !restore && isIgnored(ignored, "k0s", "version")) return running;
  if (k0s.version) return releaseOf(k0s.version);
  const known = running ?? memo?.version;
  if (known || hosts.every(({ k0sBinaryPath, useExistingK0s }) => k0sBinaryPath || useExistingK0s)) return known;
  return resolveChannel(releases, k0s.versionChannel);
}

/** One error that names every host. It is worth retrying only if each of them is. */
function combine(first: SlipwayError, others: SlipwayError[]): SlipwayError {
  const errors = [first, ...others];
  const lead = errors.find((error) => !(error instanceof TransientError)) ?? first;
  if (others.length === 0) return lead;
  const problems = errors.map(({ message, remedy, host }) => ({ message, remedy, host }));
  const message = `${lead.message} (and ${others.length} more)`;
  const details = { remedy: lead.remedy, host: lead.host, problems };
  return lead instanceof TransientError
    ? new TransientError(lead.name, message, { ...details, patienceSeconds: lead.patienceSeconds })
    : new SlipwayError(lead.name, message, details);
}
