import { PassThrough } from "node:stream";
import { type Archive, backupId } from "../../../../schemas/api/backups.ts";
import { messageOf, SlipwayError } from "../../../engine/errors.ts";
import { digestOf } from "../../../engine/ids.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import type { Command } from "../../../vendors/ssh/remote.ts";
import { section, sh } from "../../../vendors/ssh/script.ts";
import { asLines, asOwner, HAS_SERVICE } from "../host/linux/layout.ts";
import type { InputOf } from "../input.ts";
import { hasBackupSince } from "../plan/backups.ts";
import { runHooks } from "./hooks.ts";
import { TRANSFER_SECONDS } from "./prepare.ts";
import { configText, type HostSession } from "./session.ts";

const SCRATCH = sh`scratch=$(mktemp -d); trap 'rm -rf "$scratch"' EXIT`;

/** Prints `spec.network.provider` from JSON or YAML. A chart's values, which may have a provider too, lie deeper. */
const FIND_PROVIDER = String.raw`s/^( {1,8}| *network: *\{.*)"?provider"?: *["']?(calico|custom).*/\2/p`;

const DATABASES = { etcd: "etcd-snapshot.db", kine: "kine-state-backup.db" };

export async function backUp(session: HostSession, input: InputOf<"backup">): Promise<ActResult> {
  const host = session.host(input.host);
  const { kept } = input;
  // An unfinished change may have stored a lower `keep`. Raising it again keeps this backup from being pruned without
  // approval.
  if (kept) await session.context.remember((memo) => ({ ...memo, backupsKept: Math.max(memo.backupsKept ?? 0, kept) }));
  try {
    if (hasBackupSince(await session.context.listBackups(), input.origin, input.since)) return DONE;
    await runHooks(session, host, "backup.before");
    await streamToStore(session, input);
    return DONE;
  } finally {
    // These run after a failure too, since the `before` hooks may have paused something.
    await runHooks(session, host, "backup.after");
  }
}

/** The store keeps the archive only if the command succeeds. */
async function streamToStore(
  session: HostSession,
  { host: id, origin, since, version }: InputOf<"backup">,
): Promise<void> {
  const { context, remote } = session;
  const host = session.host(id);
  // For a database that it cannot save, k0s only warns, and writes an archive without it.
  const script = sh`
    ${asOwner(session.mark)}
    ${SCRATCH}
    ${section("stream")}
    ${host.paths.binary} backup --save-path=- --data-dir=${host.paths.data} 2>"$scratch/log" || fail "$(tail -n 3 "$scratch/log")"
    if grep -q manually "$scratch/log"; then fail "k0s cannot back up this kind of database"; fi`;
  const takenAt = new Date(Math.max(context.clock.now(), since)).toISOString();
  const archive = new PassThrough().on("error", () => undefined);
  let failure: Error | undefined;
  const abandon = (error: Error): void => {
    failure ??= error;
    archive.destroy(error);
  };
  await Promise.all([
    remote
      .run(host, { purpose: "back the cluster up", script, stdout: archive, seconds: TRANSFER_SECONDS })
      .then(() => archive.end(), abandon),
    context.storeBackup(backupId({ takenAt, version, origin }), archive).catch((error: unknown) => {
      const remedy = "Check that the service's storage can be written, and back up again.";
      abandon(new SlipwayError("BackupNotStored", `The backup could not be stored: ${messageOf(error)}`, { remedy }));
    }),
  ]);
  if (failure) throw failure;
}

export async function prune({ context }: HostSession, { ids }: InputOf<"prune">): Promise<ActResult> {
  for (const id of ids) await context.deleteBackup(id);
  return DONE;
}

export async function checkArchive(
  session: HostSession,
  { host, from, storage, provider = "" }: InputOf<"check-archive">,
): Promise<ActResult> {
  // k0s will not change the network provider of a cluster that it has restored.
  const script = sh`
    ${SCRATCH}
    tar -xzf - -C "$scratch"
    names=$(ls -R "$scratch")
    for needed in ca.key ${DATABASES[storage]}; do
      case $names in *"$needed"*) ;; *) echo "it has no $needed" >&2; exit 1 ;; esac
    done
    [ -n ${provider} ] && [ -e "$scratch/k0s.yaml" ] || exit 0
    had=$(sed -nE ${FIND_PROVIDER} "$scratch/k0s.yaml" | head -n 1)
    [ -n "$had" ] || had=kuberouter
    [ "$had" = ${provider} ] || { echo "its cluster needs spec.k0s.config.spec.network.provider set to $had" >&2; exit 1; }`;
  await sendArchive(session, host, from, "", { purpose: "read the archive", script });
  await session.context.remember((memo) => ({ ...memo, checkedArchive: digestOf({ from, storage, provider }) }));
  return DONE;
}

/** k0s gives etcd the address in the archive's config, which may be another machine's, so that is swapped first. */
export async function restore(session: HostSession, { host, from, config }: InputOf<"restore">): Promise<ActResult> {
  const { binary, data } = session.host(host).paths;
  const script = sh`
    ${asOwner(session.mark)}
    ${HAS_SERVICE}
    if has_service; then cat >/dev/null; exit 0; fi
    ${SCRATCH}
    read -r config
    tar -xzf - -C "$scratch"
    save "$scratch/k0s.yaml" "$config"
    rm -rf ${["etcd", "db", "pki"].map((folder) => `${data}/${folder}`)}
    cd "$scratch"
    tar -czf - -- * | ${binary} restore --data-dir=${data} --config-out=- - >/dev/null 2>.log || fail "$(tail -n 3 .log)"
    if grep -E 'manually|failed to restore' .log >&2; then fail "k0s has not restored the database"; fi`;
  const firstLine = asLines(await configText(session, config));
  return await sendArchive(session, host, from, firstLine, { purpose: "restore the backup", script });
}

async function sendArchive(
  session: HostSession,
  host: string,
  from: Archive,
  firstLine: string,
  command: Pick<Command, "purpose" | "script">,
): Promise<ActResult> {
  const archive = await session.context.openArchive(from);
  archive.unshift(Buffer.from(firstLine));
  try {
    const remedy = "Choose another backup with: slipway restore --from";
    await session.remote.run(session.host(host), { ...command, stdin: archive, seconds: TRANSFER_SECONDS, remedy });
  } finally {
    archive.destroy();
  }
  return DONE;
}
