/** The Windows remote shell: [MS-WSMV] 3.1.4.5.2 and 3.1.4.11 to 3.1.4.14. */
import type { XmlElement } from "@rgrove/parse-xml";
import type { Client } from "./client.ts";
import { Fault } from "./errors.ts";
import { elementsAt, escaped, type Message, SHELL, TRANSFER, textAt } from "./soap.ts";

/** The longest that Windows allows by default. */
const OPERATION_SECONDS = 60;
/** Short, so that a dead host is soon found, and a NAT gateway sees traffic. */
const POLL_SECONDS = 20;
/** When the host removes a shell that could not be deleted. Its own default is two hours. */
const IDLE_SECONDS = 180;
const UTF_8 = "65001";

const NO_OUTPUT_YET = 2150858793;
/** ERROR_BROKEN_PIPE and ERROR_NO_DATA. */
const INPUT_CLOSED = [109, 232];

export interface Received {
  blocks: { stream: "stdout" | "stderr"; data: Buffer }[];
  /** Comes with the last of the output. */
  exitCode?: number;
}

type Operation = Omit<Message, "resource" | "shellId" | "seconds"> & { seconds?: number };

/** A shell on the host, for one command. */
export class Shell {
  #id: string | undefined;
  /** The attribute that names its command. */
  #command: string | undefined;

  constructor(private readonly client: Client) {}

  async create(signal: AbortSignal): Promise<void> {
    const body =
      "<rsp:Shell><rsp:InputStreams>stdin</rsp:InputStreams><rsp:OutputStreams>stdout stderr</rsp:OutputStreams>" +
      `<rsp:IdleTimeOut>PT${IDLE_SECONDS}S</rsp:IdleTimeOut></rsp:Shell>`;
    const options = { WINRS_NOPROFILE: "FALSE", WINRS_CODEPAGE: UTF_8 };
    const reply = await this.#request({ action: `${TRANSFER}/Create`, options, body }, signal);
    this.#id = required(reply, "ResourceCreated", "ReferenceParameters", "SelectorSet", "Selector");
  }

  /** Windows runs it through cmd.exe, whatever WINRS_SKIP_CMD_SHELL says. */
  async start(commandLine: string, signal: AbortSignal): Promise<void> {
    const body = `<rsp:CommandLine><rsp:Command>${escaped(commandLine)}</rsp:Command></rsp:CommandLine>`;
    const options = { WINRS_CONSOLEMODE_STDIN: "FALSE" };
    const reply = await this.#request({ action: `${SHELL}/Command`, options, body }, signal);
    this.#command = `CommandId="${escaped(required(reply, "CommandResponse", "CommandId"))}"`;
  }

  /** Says whether the command still takes input. A Send that timed out may yet be written, and is not repeated. */
  async send(data: Buffer, isLast: boolean, signal: AbortSignal): Promise<boolean> {
    const attributes = `Name="stdin" ${this.#command}${isLast ? ' End="true"' : ""}`;
    const body = `<rsp:Send><rsp:Stream ${attributes}>${data.toString("base64")}</rsp:Stream></rsp:Send>`;
    try {
      await this.#request({ action: `${SHELL}/Send`, body }, signal);
      return true;
    } catch (error) {
      if (error instanceof Fault && INPUT_CLOSED.includes(error.code)) return false;
      throw error;
    }
  }

  /** Waits a while for output. */
  async receive(signal: AbortSignal): Promise<Received> {
    const body = `<rsp:Receive><rsp:DesiredStream ${this.#command}>stdout stderr</rsp:DesiredStream></rsp:Receive>`;
    try {
      return receivedIn(await this.#request({ action: `${SHELL}/Receive`, body, seconds: POLL_SECONDS }, signal));
    } catch (error) {
      if (error instanceof Fault && error.code === NO_OUTPUT_YET) return { blocks: [] };
      throw error;
    }
  }

  /** Ends its command too. */
  async delete(signal: AbortSignal): Promise<void> {
    if (this.#id === undefined) return;
    const body = `<rsp:Signal ${this.#command}><rsp:Code>${SHELL}/signal/terminate</rsp:Code></rsp:Signal>`;
    try {
      if (this.#command) await this.#request({ action: `${SHELL}/Signal`, body }, signal);
    } finally {
      await this.#request({ action: `${TRANSFER}/Delete` }, signal);
    }
  }

  #request(operation: Operation, signal: AbortSignal): Promise<XmlElement> {
    const message = { resource: `${SHELL}/cmd`, shellId: this.#id, seconds: OPERATION_SECONDS, ...operation };
    return this.client.request(message, signal);
  }
}

function receivedIn(reply: XmlElement): Received {
  const blocks = elementsAt(reply, "Body", "ReceiveResponse", "Stream").map(({ attributes, text }) => ({
    stream: attributes.Name === "stderr" ? ("stderr" as const) : ("stdout" as const),
    data: Buffer.from(text, "base64"),
  }));
  const [state] = elementsAt(reply, "Body", "ReceiveResponse", "CommandState");
  if (state?.attributes.State !== `${SHELL}/CommandState/Done`) return { blocks };
  const exitCode = textAt(state, "ExitCode");
  if (!/^-?\d+$/.test(exitCode)) throw new Error("a command ended without an exit status");
  return { blocks, exitCode: Number(exitCode) };
}

function required(reply: XmlElement, ...path: string[]): string {
  const text = textAt(reply, "Body", ...path);
  if (!text) throw new Error(`a reply had no ${path.at(-1)}`);
  return text;
}
