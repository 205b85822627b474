/** Everything that a service has stored at one moment, with what is around it. */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import { onTestFinished } from "vitest";
import type { Item } from "../../../lambdas/engine/store/table.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import type { Api, Document } from "../../support/api.ts";
import { type RecordedHost, rebuildHosts, recordHost } from "./hosts.ts";
import { createPinnedWorld, type PinnedWorld, type Simulators } from "./world.ts";

export const STORES = new URL("../stores/", import.meta.url);

/** Bodies and documents are parsed, to be readable. `JSON.stringify` gives their bytes back. */
export interface Recording {
  time: string;
  /** Each resource as it was last sent, with its inline secrets. */
  submitted: Document[];
  table: (Omit<Item, "body"> & { body: object })[];
  documents: Record<string, object>;
  secrets: Record<string, string>;
  uploads: Record<string, string>;
  backups: (Ref & { id: string; content: string })[];
  simulators: Simulators;
  hosts: RecordedHost[];
  /** What the API answered, by path. */
  replies: Record<string, unknown>;
}

export async function record(world: PinnedWorld, submitted: Document[]): Promise<Recording> {
  const { table, blobs, vault, backups, uploadsFolder } = world.storage;
  const { items, next } = await table.scan(undefined);
  if (next) throw new Error("A recording has to fit in one page of the table.");
  const uploads = existsSync(uploadsFolder) ? readdirSync(uploadsFolder) : [];
  const archives: Recording["backups"] = [];
  for (const { kind, metadata } of submitted) {
    const ref = { kind, name: metadata.name } as Ref;
    for (const { id } of await backups.list(ref))
      archives.push({ ...ref, id, content: await text(await backups.open(ref, id)) });
  }
  const recording = {
    time: new Date(world.clock.now()).toISOString(),
    submitted,
    table: items.map((item) => ({ ...item, body: parseExactly(item.body) })),
    documents: await byName(await blobs.list(), async (digest) => parseExactly(await blobs.get(digest))),
    secrets: await byName(await vault.list(""), async (name) => (await vault.get(name))!),
    uploads: await byName(uploads, async (digest) => readFileSync(join(uploadsFolder, digest), "utf8")),
    backups: archives,
    simulators: world.simulators(),
    hosts: await Promise.all(world.hosts.map((host) => recordHost(host, world.fleet))),
    replies: await readEverything(world.api),
  };
  // A step that was cut may still save its progress.
  return isDeepStrictEqual((await table.scan(undefined)).items, items) ? recording : record(world, submitted);
}

export function readRecording(release: string, name: string): Recording {
  return JSON.parse(readFileSync(new URL(`${release}/${name}.json`, STORES), "utf8"));
}

/** The present service on a recording, until the test ends. `writes` lists what it asks the providers to change. */
export async function open(recording: Recording) {
  const world = await createPinnedWorld(Date.parse(recording.time), recording.hosts.length, recording.simulators);
  onTestFinished(world.stop);
  const { table, blobs, vault, backups, uploadsFolder } = world.storage;
  for (const item of recording.table) await table.put({ ...item, body: JSON.stringify(item.body) }, undefined);
  for (const [digest, value] of Object.entries(recording.documents)) await blobs.put(digest, JSON.stringify(value));
  for (const [name, value] of Object.entries(recording.secrets)) await vault.put(name, value);
  for (const { id, content, ...ref } of recording.backups) await backups.put(ref, id, Readable.from([content]));
  mkdirSync(uploadsFolder, { recursive: true });
  for (const [digest, content] of Object.entries(recording.uploads))
    writeFileSync(join(uploadsFolder, digest), content);
  if (recording.hosts.length > 0) await rebuildHosts(world.fleet, recording.hosts);

  // The simulators' own logs keep only their last requests.
  const writes: string[] = [];
  for (const provider of [world.digitalOcean, world.controlPlane]) {
    provider.intercept = ({ method, path, isWrite }, when) => {
      if (isWrite && when === "before") writes.push(`${method} ${path.replace(/[0-9a-f-]{36}/g, "ID")}`);
      return undefined;
    };
  }
  return Object.assign(world, { writes });
}

/** Asks for what a recorded reply holds. A stored kubeconfig is recorded under the path that first gave it out. */
export function readAgain(api: Api, path: string) {
  const [, cluster] = path.split("/v1/kubeconfigs/");
  return cluster ? api.kubeconfig(cluster) : api.ok("GET", path);
}

async function readEverything(api: Api) {
  const replies: Recording["replies"] = {};
  const read = async (path: string) => {
    const body = await readAgain(api, path).catch(() => undefined);
    if (body !== undefined) replies[path] = body;
    return body?.items ?? [];
  };
  for (const path of ["/v1/secrets", "/v1/credentials"]) await read(path);
  for (const { id } of await read("/v1/rollouts")) await read(`/v1/rollouts/${id}/members`);
  for (const { kind, metadata } of await api.list()) {
    const ref = `${kind}/${metadata.name}`;
    for (const path of ["resources", "kubeconfigs", "backups"]) await read(`/v1/${path}/${ref}`);
    for (const { id } of await read(`/v1/resources/${ref}/operations`)) await read(`/v1/operations/${id}`);
    for (const { number } of await read(`/v1/resources/${ref}/revisions`))
      await read(`/v1/resources/${ref}/revisions/${number}`);
  }
  return replies;
}

async function byName<T>(names: string[], read: (name: string) => Promise<T>): Promise<Record<string, T>> {
  return Object.fromEntries(await Promise.all(names.toSorted().map(async (name) => [name, await read(name)])));
}

function parseExactly(stored: string): object {
  const value = JSON.parse(stored);
  if (JSON.stringify(value) !== stored) throw new Error(`Parsing would change these bytes: ${stored}`);
  return value;
}
