import { createHash, randomBytes } from "node:crypto";
import { PassThrough, Readable, Writable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import type { Reply } from "../../../support/winrm/server.ts";
import type { Settings } from "../../../support/winrm/settings.ts";
import { serveWinRm, WAYS } from "../../../support/winrm/ways.ts";
import { dial, failureOf } from "./dial.ts";

const STREAM = String.raw`printf '\n@@slipway stream\n'`;
const FOR_EVER = "exec sleep 600";
const lost = (why: string) => ({ name: "ConnectionLost", text: expect.stringContaining(why), passes: true });

async function connect(settings: Partial<Settings> = {}) {
  const server = await serveWinRm(settings);
  const count = (action: string) => server.actions.filter((each) => each === action).length;
  return { server, count, connection: await dial(server.winRM) };
}

function* endless() {
  for (;;) yield Buffer.alloc(65_536);
}

describe("a command", () => {
  it("fails by its exit code alone, and is ended as the protocol asks", async () => {
    const { server, connection } = await connect();
    expect(await connection.exec("cat >&2", "careful", 60)).toEqual({ code: 0, stdout: "", stderr: "careful" });
    expect(server.actions.filter((action) => action !== "Receive")).toEqual(
      "Create Command Send Signal Delete".split(" "),
    );
  });

  it("may be silent for longer than a Receive waits", async () => {
    const { count, server, connection } = await connect({ maxTimeoutMs: 200 });
    const input = new PassThrough();
    const output = connection.exec("cat", input, 60);
    await expect.poll(() => count("Receive"), { timeout: 20_000 }).toBeGreaterThan(2);
    server.settings.maxTimeoutMs = 60_000;
    input.end("at last");
    expect((await output).stdout).toBe("at last");
  });

  it.for([
    [32, 96],
    [500, 6],
    [8192, 3],
  ] as const)("streams bytes both ways in envelopes of %i KB", async ([maxEnvelopeSizeKb, sends]) => {
    const { count, connection } = await connect({ maxEnvelopeSizeKb });
    const data = randomBytes(2_050_000);
    const sink = new PassThrough();
    const received = buffer(sink);
    await connection.exec(`${STREAM}; cat`, Readable.from([data.subarray(0, 7), data.subarray(7)]), 60, sink);
    sink.end();
    const digest = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");
    expect([digest(await received), count("Send"), count("Get")]).toEqual([digest(data), sends, 1]);
  });

  it("need not read its input, of which only a little is then taken", async () => {
    const { connection } = await connect();
    const input = Readable.from(endless());
    expect(await connection.exec("exec <&-; sleep 0.2; echo done", input, 60)).toMatchObject({
      code: 0,
      stdout: "done\n",
    });
    expect(input.destroyed).toBe(true);
  });

  it("waits its turn for a shell", async () => {
    const { connection } = await connect({ maxShellsPerUser: 4 });
    const numbers = [..."0123456789"];
    const outputs = await Promise.all(numbers.map((number) => connection.exec("cat", number, 60)));
    expect(outputs.map(({ stdout }) => stdout)).toEqual(numbers);
  });

  it("signs in again after the host has hung up", async () => {
    const { server, connection } = await connect();
    server.intercept = (reply) =>
      reply.action ? { ...reply, headers: { ...reply.headers, Connection: "close" } } : reply;
    expect((await connection.exec("cat", "still here", 60)).stdout).toBe("still here");
  });
});

describe("a command that fails leaves no shell", () => {
  it("when it takes too long, even with input that has stalled", async () => {
    const { server, connection } = await connect();
    expect(await failureOf(connection.exec(FOR_EVER, new PassThrough(), 2))).toEqual(lost("no answer in 2 seconds"));
    expect(server.shells.count).toBe(0);
  });

  it("when its input breaks off, which it never sees end", async () => {
    const { server, count, connection } = await connect();
    const input = Readable.from(
      (function* () {
        yield "half";
        throw new Error("the store failed");
      })(),
    );
    expect(await failureOf(connection.exec("cat", input, 60))).toEqual(lost("input broke off (the store failed)"));
    expect([server.shells.count, count("Send")]).toEqual([0, 0]);
  });

  it("when its output cannot be stored", async () => {
    const { server, connection } = await connect();
    const sink = new Writable({ write: (_chunk, _encoding, done) => done(new Error("disk full")) }).on(
      "error",
      () => {},
    );
    expect(await failureOf(connection.exec(`${STREAM}; exec yes`, "", 60, sink))).toEqual(lost("disk full"));
    expect(server.shells.count).toBe(0);
  });

  it("when the connection is closed under it", async () => {
    const { server, count, connection } = await connect();
    const failure = failureOf(connection.exec(FOR_EVER, "", 60));
    await expect.poll(() => count("Receive"), { timeout: 20_000 }).toBe(1);
    connection.close();
    expect([await failure, server.shells.count, connection.isOpen]).toEqual([lost("it was closed"), 0, false]);
  });

  it("when a Send times out, which is not sent again", async () => {
    const { server, connection } = await connect({ maxTimeoutMs: 200 });
    const timeouts: Reply[] = [];
    server.intercept = (reply) => {
      if (reply.action === "Send" && reply.status === 500) timeouts.push(reply);
      return reply;
    };
    const failure = await failureOf(connection.exec(FOR_EVER, Readable.from(endless()), 60));
    expect([failure.name, timeouts.length, server.shells.count]).toEqual(["HostNotReady", 1, 0]);
  });

  const flipped = ({ body }: Reply) => Buffer.from(body!.map((byte, at) => (at === 400 ? byte ^ 1 : byte)));
  const replacing = (from: RegExp, to: string) => (reply: Reply) => Buffer.from(reply.soap!.replace(from, to));
  const plain = WAYS["basic over HTTP"];

  it.for([
    ["is lost", {}, () => undefined, "socket hang up"],
    ["is changed", {}, flipped, "changed on its way"],
    ["is not encrypted", {}, replacing(/^/, ""), "not encrypted"],
    ["is too large", plain, () => Buffer.alloc(2 ** 21), "too large"],
    ["is no XML", plain, replacing(/<\/s:Envelope>/, ""), "not the answer"],
    ["is another's", plain, replacing(/RelatesTo>uuid:/, "RelatesTo>uuid:0"), "not the answer"],
    ["has no exit code", plain, replacing(/<rsp:ExitCode>.*ExitCode>/, ""), "without an exit status"],
  ] as const)("when a reply %s, and the next one runs", async ([, settings, bodyOf, why]) => {
    const { server, connection } = await connect(settings);
    server.intercept = (reply) => {
      if (reply.action !== "Receive") return reply;
      const body = bodyOf(reply);
      return body ? { ...reply, body } : "drop";
    };
    expect(await failureOf(connection.exec("true", "", 60))).toEqual(lost(why));
    expect([server.shells.count, server.shells.commandLines]).toEqual([0, ["true"]]);
    server.intercept = (reply) => reply;
    expect((await connection.exec("true", "", 60)).code).toBe(0);
  });
});

it.for([
  [{ maxShellsPerUser: 0 }, "HostNotReady", "concurrent shells has been exceeded. Close", true],
  [{ isAdministrator: false }, "WinRmRefused", "Access is denied. Sign in as an administrator", false],
] as const)("gives the host's own words and a remedy with %o", async ([settings, name, text, passes]) => {
  const { connection } = await connect(settings);
  expect(await failureOf(connection.exec("true", "", 60))).toEqual({
    name,
    text: expect.stringContaining(text),
    passes,
  });
});

it("takes a restart of the service for a fault that passes", async () => {
  const { server, connection } = await connect();
  server.intercept = (reply) => {
    if (reply.action === "Command") server.shells.deleteAll();
    return reply;
  };
  const failure = await failureOf(connection.exec(FOR_EVER, "", 60));
  expect(failure).toEqual({ name: "HostNotReady", text: expect.stringContaining("shell was not found"), passes: true });
});
