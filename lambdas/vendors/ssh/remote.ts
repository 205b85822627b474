import type { Readable, Writable } from "node:stream";
import { SlipwayError, TransientError } from "../../engine/errors.ts";
import type { Connection } from "./connection.ts";
import { Dialer, type Link } from "./dialer.ts";
import { LocalShell } from "./local-shell.ts";
import type { Login, Reachable, SshContext } from "./login.ts";
import type { Output } from "./output.ts";
import { Pool } from "./pool.ts";
import { inputFor, POWERSHELL_LINE, PowerShell, readAnswer } from "./powershell.ts";
import { commandLine, readSections, type Script, TIMED_OUT } from "./script.ts";

const DEFAULT_SECONDS = 60;
/** The host's own `timeout` should be the one to fire, since it also ends the command. */
const GRACE_SECONDS = 10;
/** Its clock starts only once PowerShell has, which can take long. */
const POWERSHELL_GRACE_SECONDS = 30;
/** A script exits with this to be retried. */
export const TRY_AGAIN = 75;
const PATIENCE_SECONDS = 5 * 60;
/** Long enough for the next host behind a bastion to find it still connected. */
const BASTION_LINGER_MS = 1000;
const STDERR_SHOWN = 1500;

export interface Command {
  /** Completes "Could not ... on HOST". */
  purpose: string;
  script: Script | PowerShell;
  /** The only way for a secret to reach a host: every user there can see a command line. */
  stdin?: string | Readable;
  /** Gets all that is printed after `section("stream")`. The caller ends it, once the command has succeeded. */
  stdout?: Writable;
  seconds?: number;
  /** Runs it as the user who logs in, not as root. */
  asLogin?: boolean;
  remedy?: string;
}

/** Runs scripts as root or as an administrator on a cluster's hosts, over one connection each. */
export class Remote {
  readonly #connections = new Pool<Link>();
  readonly #dialer: Dialer;
  readonly #running = new Set<{ id: string }>();
  #linger: NodeJS.Timeout | undefined;

  constructor(private readonly context: SshContext) {
    this.#dialer = new Dialer(context);
  }

  /** Returns the script's sections. What it prints before the first of them is under "output". */
  async run(host: Reachable, command: Command): Promise<Map<string, string>> {
    const running = { id: host.id };
    this.#running.add(running);
    const { sections, ...output } = await this.#execute(host, command).finally(() => this.#running.delete(running));
    if (!sections.has("output")) throw new NoShellError(host, command, output);
    if (output.code !== 0)
      throw commandFailed(host, command, { ...output, stderr: this.context.redact(output.stderr) });
    return sections;
  }

  async #execute(host: Reachable, command: Command): Promise<Output & { sections: Map<string, string> }> {
    const { script, stdin = "", seconds = DEFAULT_SECONDS } = command;
    const connection = await this.connect(host);
    if (script instanceof PowerShell) {
      const input = inputFor(script, seconds, stdin);
      return readAnswer(await connection.exec(POWERSHELL_LINE, input, seconds + POWERSHELL_GRACE_SECONDS));
    }
    const line = commandLine(script, seconds, command.asLogin);
    const output = await connection.exec(line, stdin, seconds + GRACE_SECONDS, command.stdout);
    return { ...output, sections: readSections(output.stdout) };
  }

  /** The host's login, with the host keys that were presented on the way there. */
  async pinnedLogin(host: Reachable): Promise<Login> {
    const connection = await this.connect(host);
    return connection instanceof LocalShell ? host.ssh : withHostKeys(host.ssh, connection);
  }

  connect(host: Reachable): Promise<Link> {
    return this.#connections.get(host.id, () => this.#dialer.open(host));
  }

  /** Lambda has 1,024 file descriptors, so connections to a large cluster cannot all stay open. */
  disconnect(id: string): void {
    // Another host's action may be using it, to try that host's ports.
    if ([...this.#running].some((command) => command.id === id)) return;
    this.#connections.close(id);
    clearTimeout(this.#linger);
    this.#linger = setTimeout(() => this.#connections.isEmpty && this.close(), BASTION_LINGER_MS).unref();
  }

  close(): void {
    clearTimeout(this.#linger);
    this.#connections.closeAll();
    this.#dialer.closeBastions();
  }
}

function withHostKeys(login: Login, { hostKey, via }: { hostKey?: string; via: Connection | undefined }): Login {
  return { ...login, hostKey, bastion: login.bastion && via && withHostKeys(login.bastion, via) };
}

function logTail({ stderr, stdout, code }: Output, { orStdout = false } = {}): string {
  // Only stderr as a rule: stdout is where tokens and kubeconfigs are printed.
  return (stderr.trim() || (orStdout ? stdout.trim() : "")).slice(-STDERR_SHOWN) || `exit status ${code}`;
}

/** The script never began, as happens when it is written for another system than the host has. */
export class NoShellError extends SlipwayError {
  constructor({ id, ssh }: Reachable, { script }: Command, output: Output) {
    const [name, what, remedy] =
      script instanceof PowerShell
        ? [
            "NoPowerShell",
            "PowerShell",
            "If it is not Windows, correct its os. Windows needs powershell.exe on the PATH, in full language mode.",
          ]
        : ["NoRoot", "commands as root", remedyForNoRoot(ssh.user, output.stderr)];
    super(name, `Cannot run ${what} on ${id}: ${logTail(output, { orStdout: true })}`, { host: id, remedy });
  }
}

function remedyForNoRoot(user: string, stderr: string): string {
  // A terminal would mangle the files and archives that pass through a command.
  if (stderr.includes("must have a tty")) return `Add this line to the host's sudoers: Defaults:${user} !requiretty`;
  if (/password (has |is )?expired/i.test(stderr)) return `Log in once by hand, and change the password of ${user}.`;
  return `Log in as root, or let ${user} use sudo or doas without a password. The host needs sh, timeout and setsid.`;
}

function commandFailed({ id }: Reachable, command: Command, output: Output): SlipwayError {
  const {
    purpose,
    seconds = DEFAULT_SECONDS,
    remedy = "Mend that on the host, then carry on with: slipway reconcile",
  } = command;
  const timedOut = output.code === TIMED_OUT;
  const message = `Could not ${purpose} on ${id}: ${timedOut ? `it took over ${seconds} seconds` : logTail(output)}`;
  return timedOut || output.code === TRY_AGAIN
    ? new TransientError("HostNotReady", message, { host: id, remedy, patienceSeconds: PATIENCE_SECONDS })
    : new SlipwayError("CommandFailed", message, { host: id, remedy });
}
