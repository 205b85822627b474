import { once } from "node:events";
import { connect } from "node:net";
import { Duplex, PassThrough } from "node:stream";
import { messageOf, SlipwayError, TransientError } from "../../engine/errors.ts";
import { Connection } from "./connection.ts";
import type { Reachable } from "./login.ts";
import type { Remote } from "./remote.ts";
import { type Script, section, sh } from "./script.ts";

/** SSH's code for a forwarding that the server would not even try. */
const PROHIBITED = 1;
/** As long as any step. */
const RELAY_SECONDS = 15 * 60;
const NO_RELAY = "it has neither bash nor nc";

/** A TCP connection that starts on a host. Where sshd forwards nothing, as on Alpine, a command carries the bytes. */
export async function dialFrom(remote: Remote, host: Reachable, address: string, port: number): Promise<Duplex> {
  const link = await remote.connect(host);
  if (!(link instanceof Connection)) {
    const socket = connect({ host: address, port, noDelay: true });
    await once(socket, "connect");
    return socket;
  }
  return await link.forward(address, port).catch((error: unknown) => {
    if (error instanceof Error && "reason" in error && error.reason === PROHIBITED)
      return relay(remote, host, address, port);
    throw new Error(`${host.id} could not connect to it (${messageOf(error).trim()})`);
  });
}

/** Ends when either side does. `kill 0` reaches only the script, which has a session of its own. */
export function relayScript(address: string, port: number): Script {
  return sh`
    ${section("stream")}
    if command -v bash >/dev/null; then
      exec bash -c 'exec 3<>"/dev/tcp/$1/$2" || exit; { cat; kill 0; } <&0 >&3 2>&1 & exec cat <&3' bash ${address} ${port}
    fi
    command -v nc >/dev/null || { echo ${NO_RELAY} >&2; exit 1; }
    exec nc ${address} ${port}`;
}

function relay(remote: Remote, host: Reachable, address: string, port: number): Duplex {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const script = relayScript(address, port);
  const socket = new Duplex({
    read: () => void stdout.resume(),
    write: (chunk, _encoding, done) => void stdin.write(chunk, done),
    // An error on the command's input would cost the whole SSH connection.
    destroy(error, done) {
      stdin.end();
      stdout.removeAllListeners("data").resume();
      done(error);
    },
  });
  stdout.on("data", (chunk) => socket.push(chunk) || stdout.pause()).on("end", () => socket.push(null));
  remote
    .run(host, { purpose: `connect to port ${port}`, script, stdin, stdout, seconds: RELAY_SECONDS, asLogin: true })
    .then(
      () => stdout.end(),
      (error: Error) => socket.destroy(explain(host, error)),
    );
  return socket;
}

/** A relay that fails is a port that does not answer, unless it never could have run. */
function explain({ id }: Reachable, error: Error): Error {
  if (!error.message.endsWith(NO_RELAY)) return error instanceof TransientError ? error : new Error(error.message);
  return new SlipwayError("NoTunnel", `The sshd on ${id} forwards no connections, and ${NO_RELAY}.`, {
    host: id,
    remedy: "Set AllowTcpForwarding to local in its sshd_config, or install bash or nc there.",
  });
}
