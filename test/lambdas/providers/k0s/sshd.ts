import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { LoopbackHost } from "../../../support/hosts/host.ts";
import { generateKeyPair } from "../../../support/hosts/keys.ts";
import { SshServer } from "../../../support/hosts/ssh-server.ts";
import { quote } from "../../../support/stand-in/shell.ts";

/** A second sshd on a host, with keys and a login shell of its own. `ssh` logs in to it. */
export async function sshdOn(host: LoopbackHost, shell = "sh") {
  const { privateKey, publicKey } = generateKeyPair();
  const server = new SshServer(
    publicKey,
    async (command, _user, stdin) => {
      const { code, stdout, stderr } = await host.run(`exec ${shell} -c ${quote(command)}`, await buffer(stdin));
      return { code, stdout: Buffer.from(stdout), stderr: Buffer.from(stderr) };
    },
    host.listeners,
  );
  await server.open();
  onTestFinished(() => server.close());
  return { server, publicKey, ssh: { port: server.port, key: privateKey } };
}
