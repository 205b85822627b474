import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { LIMITS } from "../../../schemas/api/limits.ts";
import { runCli } from "../../support/cli.ts";
import { createWorld, type World } from "../../support/world.ts";
import { K0SCTL, read, resourceIn } from "./reading.ts";

// Each has a block scalar, text that looks like a number, and room for a null list at its end.
const FORMATS = {
  own: `apiVersion: slipway/v1
kind: Gvc
metadata:
  name: shop
spec:
  description: 1.30
  env:
    - name: MOTD
      value: |
        Grüße
        $HOME $$
`,
  cpln: `kind: gvc
name: shop
description: 1.30
spec:
  env:
    - name: MOTD
      value: |
        Grüße
        $HOME $$
`,
  pulumi: `name: shop
runtime: yaml
resources:
  shop:
    type: cpln:Gvc
    properties:
      name: shop
      description: 1.30
      env:
        MOTD: |
          Grüße
          $HOME $$$$
`,
  k0sctl: `${K0SCTL}      key: |
        -----BEGIN KEY-----
        -----END KEY-----
    environment: { RATIO: 1.30 }
    files: [{ dst: /x, data: Grüße, perm: 0755 }]
    hooks:
      apply:
        before:
          - |
            cd $$HOME
            ls
`,
};
const NULL_LISTS = {
  own: "  pullSecretLinks:\n",
  cpln: "  pullSecretLinks: null\n",
  pulumi: "      pullSecrets: ~\n",
  k0sctl: "    installFlags:\n",
};

const crlf = (text: string) => text.replaceAll("\n", "\r\n");
const SAVINGS: Record<string, (text: string, nullList: string) => Buffer> = {
  "a byte order mark": (text) => Buffer.from(`\uFEFF${text}`),
  CRLF: (text) => Buffer.from(crlf(text)),
  "UTF-16 from PowerShell": (text) => Buffer.from(`\uFEFF${crlf(text)}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  "UTF-16 with no mark": (text) => Buffer.from(text, "utf16le"),
  "empty documents": (text) => Buffer.from(`---\n# nothing\n---\n${text}---\n...\n`),
  "a null list": (text, nullList) => Buffer.from(text + nullList),
};
const savingsOf = (format: keyof typeof FORMATS) =>
  Object.entries(SAVINGS).map(([way, save]) => [way, save(FORMATS[format], NULL_LISTS[format])] as const);

const GVC = { description: "1.30", env: [{ name: "MOTD", value: "Grüße\n$HOME $$\n" }] };
const HOST = {
  ssh: { key: "-----BEGIN KEY-----\n-----END KEY-----\n" },
  environment: { RATIO: "1.30" },
  files: [{ data: "Grüße", perm: "0755" }],
  hooks: { apply: { before: ["cd $HOME\nls\n"] } },
};

describe.for([
  ["own", GVC],
  ["cpln", GVC],
  ["pulumi", GVC],
  ["k0sctl", { hosts: [HOST] }],
] as const)("a file in the %s format", ([format, spec]) => {
  const options = { env: { HOME: "/home/ops" } };

  it("keeps that format's rules", () => {
    expect(resourceIn(FORMATS[format], options).spec).toMatchObject(spec);
  });

  it.for(savingsOf(format))("reads the same with %s", ([, bytes]) => {
    expect(resourceIn(bytes, options)).toEqual(resourceIn(FORMATS[format], options));
  });

  it("is refused with both lines if it repeats a key", () => {
    const lines = FORMATS[format].split("\n");
    expect(read(crlf(FORMATS[format] + lines[1])).problems).toMatchObject([
      { line: lines.length, message: "is also set on line 2" },
    ]);
  });
});

it("takes UTF-16 on standard input", async () => {
  const stdin = SAVINGS["UTF-16 from PowerShell"]!(FORMATS.cpln, "");
  const { stdout } = await runCli(["validate", "-f", "-", "-o", "json"], { stdin });
  expect(JSON.parse(stdout)).toEqual([resourceIn(FORMATS.own)]);
});

describe("a PUT", () => {
  let world: World;
  beforeAll(async () => {
    world = await createWorld();
  });
  afterAll(() => world.stop());

  async function put(body: Buffer | string | ReadableStream) {
    const headers = { Authorization: `Bearer ${world.runtime.token}` };
    const reply = await fetch(`${world.runtime.url}/v1/resources/gvc/shop`, {
      method: "PUT",
      headers,
      body,
      duplex: "half",
    });
    return { status: reply.status, body: await reply.json() };
  }

  it("stores the same, however its body was saved", async () => {
    for (const [way, bytes] of [...savingsOf("own"), ...savingsOf("cpln")]) {
      expect((await put(bytes)).status, way).toBe(202);
      expect((await world.api.get("gvc/shop")).spec, way).toEqual(GVC);
    }
  });

  it("is told of a misspelt key and a repeated one, by line", async () => {
    const { status, body } = await put(`${FORMATS.own.replace("env", "evn")}  description: x\n`);
    expect(status).toBe(422);
    expect(body.problems).toMatchObject([
      { line: 7, field: "spec.evn", remedy: 'Did you mean "env"?' },
      { line: 12, field: "spec.description", message: "is also set on line 6" },
    ]);
  });

  it("is refused past the limit, though it states no length and never ends", async () => {
    const body = new ReadableStream({ start: (stream) => stream.enqueue(Buffer.alloc(LIMITS.fileBytes + 1, "#")) });
    expect(await put(body)).toMatchObject({
      status: 422,
      body: { problems: [{ message: "the file is larger than 4 MiB" }] },
    });
  });
});
