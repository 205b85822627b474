import { createHash, X509Certificate } from "node:crypto";
import { writeFileSync } from "node:fs";
import { describe, it } from "vitest";
import { runCli } from "../support/cli.ts";
import { createAuthority, issueAdmin } from "../support/stand-in/certificates.ts";
import { folderWith, k0sctl, privateKey } from "./fixtures.ts";
import { anOperation, scriptedService } from "./scripted-service.ts";

describe.concurrent("files that a spec names", () => {
  it("are sent: keys inline, and an upload once, between the preview and the submission", async (test) => {
    const binary = { k0sBinaryPath: "k0s" };
    const cwd = folderWith(test, {
      "site/k0sctl.yaml": k0sctl({ ...binary, ssh: { keyPath: "~/own" } }, { ...binary, ssh: { keyPath: "key" } }, {}),
      "site/k0s": "the binary",
      "home/own": privateKey("own"),
      "home/.ssh/id_rsa": privateKey("default"),
      key: privateKey("relative"),
    });
    const service = await scriptedService(test, "embedded");
    service.on(/^PUT/, anOperation());
    service.on(/uploads/, { target: { url: `${service.url}/store`, headers: { "x-checksum": "sum" } } });

    const env = { ...service.env, HOME: `${cwd}/home` };
    test.expect(await runCli(["apply", "-f", "site", "--yes"], { cwd, env })).toMatchObject({ code: 0 });

    const [, preview, , upload, submission, ...more] = service.received;
    const sent = { k0sBinaryPath: { upload: createHash("sha256").update("the binary").digest("hex") } };
    test.expect(more).toEqual([]);
    test.expect(preview?.body).toBe(submission?.body);
    test.expect(submission?.body).not.toContain("keyPath");
    test
      .expect(JSON.parse(submission!.body).spec.hosts)
      .toMatchObject([
        { ...sent, ssh: { key: privateKey("own") } },
        { ...sent, ssh: { key: privateKey("relative") } },
        { ssh: { key: privateKey("default") } },
      ]);
    test.expect(upload).toMatchObject({ body: "the binary", headers: { "content-length": "10", "x-checksum": "sum" } });
    test.expect(upload?.headers).not.toHaveProperty("authorization");
  });

  it("need consent if they are keys and the service is a deployed one", async (test) => {
    const ssh = { keyPath: "key" };
    const cwd = folderWith(test, { "k.yaml": k0sctl({ ssh }, { ssh }), key: privateKey("own") });
    const service = await scriptedService(test);
    service.on(/previews/, anOperation());
    const refused = await runCli(["apply", "-f", "k.yaml", "--yes"], { cwd, env: service.env });
    test.expect(refused).toMatchObject({ code: 3, stderr: test.expect.stringContaining("--send-key") });
    test.expect(service.received).toHaveLength(1);
    const { stderr } = await runCli(["plan", "-f", "k.yaml", "--send-key"], { cwd, env: service.env });
    test.expect(stderr).toMatch(/^! Sending the private key \S+key to .*\n$/);
  });

  it("are refused by line if they are missing, are no key, or are a default key for a remote service", async (test) => {
    const cwd = folderWith(test, {
      "k.yaml": k0sctl({ k0sBinaryPath: "gone", ssh: { keyPath: "k.yaml" } }, {}),
      ".ssh/id_ed25519": privateKey("default"),
    });
    const service = await scriptedService(test);
    const { code, stderr } = await runCli(["plan", "-f", "k.yaml"], { cwd, env: { ...service.env, HOME: cwd } });
    test.expect(code).toBe(1);
    test.expect(stderr).toMatch(/k.yaml:5: spec.hosts\[0\].ssh.keyPath: .* is not a private key/);
    test.expect(stderr).toMatch(/k.yaml:5: spec.hosts\[0\].k0sBinaryPath: .*gone does not exist/);
    test.expect(stderr).toMatch(/k.yaml:6: spec.hosts\[1\].ssh.keyPath: is required/);
    test.expect(service.received).toHaveLength(1);
  });
});

describe.concurrent("files that winRM names", () => {
  const authority = createAuthority();
  const { cert, key } = issueAdmin(authority);
  const withWorker = (fields: object) => {
    const winRM = { address: "127.0.0.1", port: 2, useHTTPS: true, ...fields };
    return `${k0sctl({ ssh: { serviceKey: true } })}  - ${JSON.stringify({ role: "worker", winRM })}`;
  };

  it("are sent inline: certificates alone, and a key only with consent", async (test) => {
    const bastion = { address: "127.0.0.1", port: 3, keyPath: "gate" };
    const cwd = folderWith(test, {
      "ca.yaml": withWorker({ password: "p", caCertPath: "both.pem" }),
      "key.yaml": withWorker({ certPath: "me.cer", keyPath: "me.key" }),
      "gate.yaml": withWorker({ password: "p", bastion }),
      "both.pem": authority.key + authority.cert,
      "me.key": key,
      gate: privateKey("gate"),
    });
    writeFileSync(`${cwd}/me.cer`, new X509Certificate(cert).raw);
    const service = await scriptedService(test);
    service.on(/previews/, anOperation());
    const plan = (...args: string[]) => runCli(["plan", "-f", ...args], { cwd, env: service.env });
    const sentBy = async (...args: string[]) => {
      test.expect(await plan(...args)).toMatchObject({ code: 0 });
      const { body } = service.received.filter(({ body }) => body).at(-1)!;
      test.expect(body).not.toContain("Path");
      return JSON.parse(body).spec.hosts[1].winRM;
    };

    test.expect(await sentBy("ca.yaml")).toMatchObject({ caCert: authority.cert });
    test.expect(await plan("key.yaml")).toMatchObject({ code: 3, stderr: test.expect.stringContaining("Agree with") });
    test.expect(await sentBy("key.yaml", "--send-key")).toMatchObject({ cert, key });
    test.expect(await sentBy("gate.yaml", "--send-key")).toMatchObject({ bastion: { key: privateKey("gate") } });
  });

  it("are not opened by validate, and are refused by line if they are not what they should be", async (test) => {
    const cwd = folderWith(test, {
      "k.yaml": withWorker({ password: "hunter2", caCertPath: "k.yaml", certPath: "gone", keyPath: "locked" }),
      locked: "-----BEGIN ENCRYPTED PRIVATE KEY-----",
    });
    const validated = await runCli(["validate", "-f", "k.yaml", "-o", "json"], { cwd });
    test.expect(validated).toMatchObject({ code: 0, stdout: test.expect.not.stringContaining("hunter2") });
    const { stderr } = await runCli(["plan", "-f", "k.yaml"], { cwd, env: (await scriptedService(test)).env });
    test.expect(stderr).toMatch(/k.yaml:6: spec.hosts\[1\].winRM.caCertPath: .* is not a certificate/);
    test.expect(stderr).toMatch(/winRM.certPath: .*gone does not exist/);
    test.expect(stderr).toMatch(/winRM.keyPath: .* needs a passphrase/);
  });
});
