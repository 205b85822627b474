import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { Readable, type Writable } from "node:stream";
import { SECOND } from "../../engine/clock.ts";
import { messageOf } from "../../engine/errors.ts";
import { connectionLost } from "./errors.ts";
import { type Output, readOutput } from "./output.ts";

/** Stands in for a connection where the host is the embedded service's own machine. */
export class LocalShell {
  readonly isOpen = true;

  constructor(
    private readonly id: string,
    private readonly searchPath: string | undefined,
  ) {}

  async exec(command: string, stdin: string | Readable, seconds: number, sink?: Writable): Promise<Output> {
    const input = typeof stdin === "string" ? Readable.from([stdin]) : stdin;
    // The service's own environment holds providers' tokens, which are no business of a hook.
    const child = spawn("/bin/sh", ["-c", command], { cwd: "/", env: { PATH: this.searchPath, HOME: homedir() } });
    let timer: NodeJS.Timeout | undefined;
    const broken = new Promise<never>((_resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`a command gave no answer in ${seconds} seconds`)), seconds * SECOND);
      input.on("error", (error) => reject(new Error(`its input broke off (${error.message})`)));
    });
    // A script need not read its input.
    input.pipe(child.stdin).on("error", () => undefined);
    try {
      const ended = Promise.all([exitOf(child), readOutput(child.stdout, sink), readOutput(child.stderr)]);
      const [code, stdout, stderr] = await Promise.race([ended, broken]);
      return { code, stdout, stderr };
    } catch (error) {
      // Once it runs under sudo it cannot be signalled, and ends by its closed pipes or its own timeout.
      child.on("error", () => undefined).kill();
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      throw connectionLost(this.id, messageOf(error));
    } finally {
      clearTimeout(timer);
      input.destroy();
    }
  }

  close(): void {
    // There is nothing between commands to close.
  }
}

async function exitOf(child: ChildProcess): Promise<number> {
  const [code]: unknown[] = await once(child, "close");
  if (typeof code === "number") return code;
  throw new Error("a command ended without an exit status");
}
