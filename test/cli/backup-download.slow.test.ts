import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, it, type TestContext } from "vitest";
import type { ServiceEvent } from "../../lambdas/engine/ports.ts";
import { closeNow, listenOnLoopback } from "../../local/listen.ts";
import { runCli } from "../support/cli.ts";
import { startWorld } from "../support/world.ts";
import { folderWith } from "./fixtures.ts";

const REF = { kind: "K0sCluster", name: "edge" } as const;
const [OLDER, NEWER] = ["2026", "2027"].map((year) => `${year}0101T000000.000Z-v1.33.1-manual`) as [string, string];
/** More than a reply through API Gateway may hold. */
const ARCHIVE = randomBytes(11 * 1024 ** 2);

/** Their cluster has been deleted. */
async function withBackups(test: TestContext) {
  const events: ServiceEvent[] = [];
  const world = await startWorld({ telemetry: { count() {}, publish: async (event) => void events.push(event) } });
  await world.storage.backups.put(REF, OLDER, Readable.from(["older"]));
  await world.storage.backups.put(REF, NEWER, Readable.from([ARCHIVE]));
  const cwd = folderWith(test);
  const download = (words = "", shell?: string) => {
    const env = { SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token };
    return runCli(`backup download k0s/edge ${words}`.trim().split(" "), { env, cwd, shell });
  };
  return { world, events, cwd, download };
}

it("saves a backup privately and on record, and tells nobody of a download that cannot start", async (test) => {
  const { world, events, cwd, download } = await withBackups(test);
  expect([(await download()).code, (await download(`${OLDER} --out old`)).code]).toEqual([0, 0]);
  const newest = join(cwd, `edge-${NEWER}.tar.gz`);
  expect([readFileSync(newest).equals(ARCHIVE), statSync(newest).mode & 0o777]).toEqual([true, 0o600]);

  for (const [words, refusal] of [
    ["--out old", "exists already"],
    ["--out missing/new", "could not be written"],
    ["nonsense", "has no backup nonsense"],
  ] as const) {
    expect(await download(words)).toMatchObject({ code: 1, stderr: expect.stringContaining(refusal) });
  }
  expect(readFileSync(join(cwd, "old"), "utf8")).toBe("older");
  expect(events).toMatchObject(
    [NEWER, OLDER].map((id) => ({ person: "tester", message: expect.stringContaining(id) })),
  );
  expect((await world.api.ok("GET", "/v1/history")).items).toMatchObject(
    [OLDER, NEWER].map((id) => ({ type: "break-glass", person: "tester", message: `Downloaded the backup ${id}` })),
  );
});

it("leaves no file if the disk is full, or the store refuses or stops short", async (test) => {
  const { world, cwd, download } = await withBackups(test);
  expect((await download("", 'trap "" XFSZ; ulimit -f 100; "$@"')).stderr).toContain("could not be written");

  const statuses = [403, 200];
  const store = createServer((_request, response) => response.writeHead(statuses.shift()!).end("short"));
  const url = await listenOnLoopback(store);
  test.onTestFinished(() => closeNow(store));
  await world.restart({ ...world.storage, backups: { ...world.storage.backups, link: async () => url } });
  for (const why of ["HTTP 403", "5 of its"]) {
    expect(await download()).toMatchObject({ code: 1, stderr: expect.stringContaining(why) });
  }
  expect(readdirSync(cwd)).toEqual([]);
});
