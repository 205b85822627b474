import { fstatSync, writeFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { TargetFlags } from "../../client/service/target.ts";
import { escaped } from "../../schemas/values/words.ts";
import { fillHints } from "../render/hints.ts";

export const FORMATS = ["text", "json", "yaml"] as const;
export type Format = (typeof FORMATS)[number] | "markdown";

/** Decides which stream gets what, and whether in colour. Renderers always colour their text. */
export class Terminal {
  #format: Format = "text";
  #toYaml: ((value: unknown) => string) | undefined;
  /** The options that chose the service, which suggested commands repeat. */
  flags: TargetFlags = {};
  /** Standard output is closed or has failed, as when `head` has read enough. */
  hasReaderLeft = false;
  #writeFault: Error | undefined;

  constructor(private readonly env: NodeJS.ProcessEnv) {
    for (const stream of [process.stdout, process.stderr]) {
      if (fstatSync(stream.fd).isFile()) writeInFull(stream);
      // Neither a full disk nor a reader such as `head` that leaves early is a reason to abandon a change half-way.
      stream.on("error", (error: NodeJS.ErrnoException) => {
        if (error.code !== "EPIPE") this.#writeFault ??= error;
        if (stream === process.stdout) this.hasReaderLeft = true;
      });
    }
  }

  get format(): Format {
    return this.#format;
  }

  /** Only YAML output needs the YAML library, which is slow to load. */
  async useFormat(format: Format): Promise<void> {
    this.#toYaml = format === "yaml" ? (await import("../../schemas/values/yaml-text.ts")).toYaml : undefined;
    this.#format = format;
  }

  /** Waits for the output, and gives the reason if some of it was lost. */
  async flush(): Promise<Error | undefined> {
    await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
    await setImmediate();
    return this.#writeFault;
  }

  /** Where text for people goes: standard output, unless a program is reading that. */
  get screen(): NodeJS.WriteStream {
    return this.format === "text" ? process.stdout : process.stderr;
  }

  get canRedraw(): boolean {
    return this.screen.isTTY === true && this.env.TERM !== "dumb";
  }

  get canAsk(): boolean {
    return process.stdin.isTTY === true && this.screen.isTTY === true;
  }

  say(text = ""): void {
    this.screen.write(`${this.paint(fillHints(text, this.flags))}\n`);
  }

  warn(text: string): void {
    process.stderr.write(`${this.paint(fillHints(text, this.flags), process.stderr)}\n`);
  }

  /** Prints a command's result in the chosen format. */
  result(value: unknown, render: () => string): void {
    if (this.format === "text") this.say(render());
    else this.data(value);
  }

  /** Prints a result for programs. In the text format, people have already been told. */
  data(value: unknown): void {
    if (this.format === "json") process.stdout.write(toJson(value, 2));
    if (this.#toYaml) process.stdout.write(this.#toYaml(value));
  }

  /** Prints one of a stream of results for programs: a line of JSON, or a YAML document. */
  event(value: unknown): void {
    if (this.format === "json") process.stdout.write(toJson(value));
    if (this.#toYaml) process.stdout.write(`---\n${this.#toYaml(value)}`);
  }

  /** Prints a command's result as markdown, if that is the format. */
  markdown(render: () => string): void {
    if (this.format === "markdown") process.stdout.write(`${render()}\n`);
  }

  /** Takes the colour out of text unless the stream should have it. */
  paint(text: string, stream: NodeJS.WriteStream = this.screen): string {
    const { NO_COLOR, FORCE_COLOR, TERM } = this.env;
    const wanted = FORCE_COLOR ? !["0", "false"].includes(FORCE_COLOR) : stream.isTTY && TERM !== "dumb";
    return wanted && !NO_COLOR ? text : stripVTControlCharacters(text);
  }
}

/** Node writes to a file once, and takes a write that the disk has cut short for a success. */
function writeInFull(stream: NodeJS.WriteStream & { fd: number }): void {
  stream._write = (chunk: Buffer, _encoding, done) => {
    try {
      writeFileSync(stream.fd, chunk);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
}

function toJson(value: unknown, spaces?: number): string {
  return `${escaped(JSON.stringify(value, null, spaces))}\n`;
}
