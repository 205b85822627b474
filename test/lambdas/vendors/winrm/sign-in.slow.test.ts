import { randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import { describe, expect, it, onTestFinished } from "vitest";
import { generateKeyPair } from "../../../support/hosts/keys.ts";
import { SshServer } from "../../../support/hosts/ssh-server.ts";
import { createAuthority, issueAdmin } from "../../../support/stand-in/certificates.ts";
import { serveWinRm, WAYS } from "../../../support/winrm/ways.ts";
import { aDialer, dial, failureOf } from "./dial.ts";

const containing = (text: string) => expect.stringContaining(text);

describe.for(Object.entries(WAYS))("signing in with %s", ([, settings]) => {
  it.for(["directly", "through a bastion"])("runs a command %s, and leaves no shell", async (route) => {
    const server = await serveWinRm(settings);
    const key = generateKeyPair();
    const jump = new SshServer(key.publicKey, async () => "drop");
    await jump.open();
    onTestFinished(() => jump.close());
    const bastion = route === "directly" ? undefined : { address: "127.0.0.1", port: jump.port, key: key.privateKey };
    const connection = await dial({ ...server.winRM, bastion });

    const text = `ünï ${randomBytes(400_000).toString("hex")}`;
    const output = await connection.exec(`cat; echo '<a b="&">' >&2; exit 3`, Readable.from([text]), 60);
    expect({ ...output, stdout: output.stdout === text }).toEqual({ code: 3, stdout: true, stderr: '<a b="&">\n' });
    expect([server.shells.count, jump.logins]).toEqual([0, bastion ? 1 : 0]);
  });

  it("is rejected for good with the wrong secret", async () => {
    const server = await serveWinRm(settings);
    const wrong = "cert" in server.winRM ? issueAdmin(createAuthority()) : { password: "wrong" };
    const open = aDialer();
    for (const _again of [1, 2]) {
      const failure = await failureOf(open({ ...server.winRM, ...wrong }));
      expect(failure).toEqual({ name: "SignInRejected", text: containing("rejected the"), passes: false });
    }
    expect(server.gate.badPasswords).toBe("cert" in wrong ? 0 : 1);
  });
});

describe("a domain's account", () => {
  const account = { domain: "corp", name: "ops", password: "right" };
  const startHosts = (...passwords: string[]) =>
    Promise.all(passwords.map((password) => serveWinRm({ account: { ...account, password } })));

  it("has a wrong password tried on two hosts, however many there are", async () => {
    const servers = await startHosts(...Array(6).fill("right"));
    const open = aDialer();
    const failures = await Promise.all(servers.map(({ winRM }) => failureOf(open({ ...winRM, password: "wrong" }))));
    expect(failures.filter(({ text }) => text.includes("was not tried"))).toHaveLength(4);
    expect(servers.filter(({ gate }) => gate.badPasswords > 0)).toHaveLength(2);
  });

  it("gets into the others when one host rejects it, also as NAME@DOMAIN", async () => {
    const [stray, ...others] = await startHosts("another", "right", "right");
    const open = aDialer();
    const as = { user: "ops@corp", password: "right" };
    expect((await failureOf(open({ ...stray!.winRM, ...as }))).name).toBe("SignInRejected");
    for (const { winRM } of others) expect((await open({ ...winRM, ...as })).isOpen).toBe(true);
  });
});

describe("a host's certificate", () => {
  const settings = { https: true, certificateNames: ["win.example"] };

  it.for([{ tlsServerName: "win.example" }, { insecure: true, caCert: undefined }])(
    "passes with %o",
    async (fields) => {
      const server = await serveWinRm(settings);
      expect((await (await dial({ ...server.winRM, ...fields })).exec("echo hi", "", 60)).stdout).toBe("hi\n");
    },
  );

  it.for([
    ["no name", {}],
    ["another name", { tlsServerName: "other.example" }],
    ["no CA", { tlsServerName: "win.example", caCert: undefined }],
    ["another CA", { tlsServerName: "win.example", caCert: createAuthority().cert }],
  ] as const)("is not trusted with %s, and is shown no password", async ([, fields]) => {
    const server = await serveWinRm(settings);
    const failure = await failureOf(dial({ ...server.winRM, password: "wrong", ...fields }));
    expect(failure).toEqual({ name: "CertificateUntrusted", text: containing("tlsServerName"), passes: false });
    expect(server.gate.badPasswords).toBe(0);
  });

  it("is part of an NTLM sign-in, which is then of no use to someone in between", async () => {
    const server = await serveWinRm({ https: true });
    // The service now expects another certificate than the one that the client is shown.
    Object.assign(server.gate, { identity: server.gate.client });
    expect((await failureOf(dial(server.winRM))).name).toBe("SignInRejected");
  });
});

it.for([
  ["basic is off", { https: true }, { useNTLM: false }, "SignInRejected", "Auth\\Basic $true"],
  ["basic is not encrypted", { basic: true }, { useNTLM: false }, "SignInRejected", "set useNTLM or useHTTPS"],
  ["NTLM is off", WAYS["basic over HTTPS"], { useNTLM: true }, "SignInRejected", "Auth\\Negotiate $true"],
  ["certificates are off", { https: true }, issueAdmin(createAuthority()), "SignInRejected", "Auth\\Certificate"],
  ["NTLM would not be sealed", { withheldNtlmFlags: 0x20 }, {}, "WeakNtlm", "in between"],
  ["NTLM would have a short key", { withheldNtlmFlags: 0x2000_0000 }, {}, "WeakNtlm", "in between"],
  ["the CA is no certificate", { https: true }, { caCert: "text" }, "CertificateUnusable", "winRM.caCert"],
  [
    "the key is another's",
    WAYS["a client certificate"],
    { key: createAuthority().key },
    "CertificateUnusable",
    "belong",
  ],
  ["the port has no TLS", {}, { useHTTPS: true }, "HostUnreachable", "TLS failed"],
  ["the port has TLS", { https: true }, { useHTTPS: false, caCert: undefined }, "HostUnreachable", "useHTTPS"],
] as const)("says what to do when %s", async ([, settings, fields, name, text]) => {
  const server = await serveWinRm(settings);
  const failure = await failureOf(dial({ ...server.winRM, ...fields }));
  expect(failure).toEqual({ name, text: containing(text), passes: name === "HostUnreachable" });
});

it("tells a closed port from one that is not WinRM's", async () => {
  const server = await serveWinRm();
  server.intercept = () => ({ status: 404 });
  expect(await failureOf(dial(server.winRM))).toEqual({ name: "WinRmRefused", text: containing("404"), passes: false });
  await server.close();
  const closed = { name: "HostUnreachable", text: containing("ECONNREFUSED"), passes: true };
  for (const useHTTPS of [false, true]) expect(await failureOf(dial({ ...server.winRM, useHTTPS }))).toEqual(closed);
});
