import { copyFile, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "yaml";
import { bearer, Transport } from "../../client/transport.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import { valueAt } from "../../schemas/values/path.ts";
import type { CommandContext, CommandSpec } from "../command.ts";
import { startConsole } from "../console/server.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { loadSpecs } from "../files/specs.ts";
import { installed } from "../installation.ts";
import { renderConditions } from "../render/conditions.ts";
import { renderResourceTable } from "../render/fleet.ts";
import { bold, cyan, dim, indent, lines, printable, shellWord } from "../render/text.ts";
import { type Connected, connectOver, SIMULATED } from "../service/connect.ts";
import { catchStopRequest } from "../terminal/signals.ts";
import { applySpecs } from "./apply.ts";

const EXAMPLE = "examples/doks.yaml";
const LINKED_EXAMPLES = "examples/controlplane";

export const demoCommand: CommandSpec = {
  usage: "demo",
  description: "take a simulated cluster from spec to Ready",
  examples: [["Take the tour", "slipway demo"]],
  async run(context) {
    const local = await import("../../local/embedded/index.ts");
    const stop = catchStopRequest();
    const folder = await mkdtemp(join(tmpdir(), "slipway-demo-"));
    try {
      const [home, file] = [join(folder, "home"), join(folder, "doks.yaml")];
      await copyFile(installed(context, EXAMPLE), file);
      // With none of the user's settings, no real token or endpoint can reach the sandbox.
      const { url, token, stop: stopService } = await local.serve({ home, sandbox: true, env: {} });
      try {
        const connected = await connectOver(context, {
          transport: new Transport(new URL(url), bearer(token)),
          place: home,
        });
        const interrupted = stop.requested.then(() => EXIT.interrupted);
        const { link: consoleLink, stop: stopConsole } = await startConsole(connected);
        try {
          const exitCode = await Promise.race([interrupted, tour(connected, { home, url, file, consoleLink })]);
          if (exitCode === EXIT.ok && context.terminal.canAsk) await stop.requested;
          return exitCode;
        } finally {
          stopConsole();
        }
      } finally {
        await stopService();
      }
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  },
};

interface Playground {
  home: string;
  url: string;
  /** A copy of the example that may be edited. */
  file: string;
  consoleLink: string;
}

async function tour(connected: Connected, playground: Playground): Promise<ExitCode> {
  const { api, terminal } = connected;
  const heading = (title: string, command: string): void => terminal.say(`\n${bold(title)}  ${cyan(`$ ${command}`)}`);

  terminal.say(SIMULATED);
  terminal.say("The API, the state machine and its steps are the real ones, running on this machine.");

  heading("1. A spec", `cat ${EXAMPLE}`);
  terminal.say(`\n${indent((await readFile(playground.file, "utf8")).trimEnd())}`);

  heading("2. Apply it", `slipway apply -f ${EXAMPLE} --yes`);
  const specs = await loadSpecs(connected, [playground.file]);
  const exitCode = await applySpecs(connected, { resources: specs }, { yes: true });
  if (exitCode !== EXIT.ok) return exitCode;

  heading("3. Apply resources that depend on each other", `slipway apply -f ${LINKED_EXAMPLES} --yes`);
  await api.call("setSecret", { name: "hetzner", body: { value: "a simulated token" } });
  const linked = await loadSpecs(connected, [installed(connected, LINKED_EXAMPLES)]);
  const linkedExitCode = await applySpecs(connected, { resources: linked }, { yes: true });
  if (linkedExitCode !== EXIT.ok) return linkedExitCode;

  heading("4. See the fleet", "slipway get");
  terminal.say(`\n${renderResourceTable(await api.list("listResources"), Date.now())}`);

  for (const ref of specs.map(({ resource }) => refOf(resource))) {
    heading("5. See what its own API says of its health", `slipway describe ${formatRef(ref)}`);
    const { conditions = [] } = printable((await api.call("getResource", ref)).status);
    terminal.say(`\n${renderConditions(conditions, Date.now())}`);

    heading("6. Reach it", `slipway kubeconfig ${formatRef(ref)}`);
    const server = printable(
      valueAt(parse(await api.call("getKubeconfig", ref)), ["clusters", 0, "cluster", "server"]),
    );
    terminal.say(`\nThat gives you a token of your own for ${server}, which works for an hour.`);
    terminal.say("kubectl takes it from there. This cluster's API is simulated, and runs no containers.");
    if (terminal.canAsk) terminal.say(`\n${whatToTry(connected, playground, ref)}`);
  }
  return EXIT.ok;
}

function whatToTry({ entry }: CommandContext, { home, url, file, consoleLink }: Playground, ref: Ref): string {
  // With the endpoint set, these commands fail once the demo is over, rather than start a real service.
  const settings = `SLIPWAY_ENDPOINT=${url} SLIPWAY_HOME=${shellWord(home)} SLIPWAY_TOKEN=`;
  const program = [process.execPath, ...process.execArgv, entry].map(shellWord).join(" ");
  const suggest = (purpose: string, ...commands: string[]): string =>
    lines(purpose, ...commands.map((command) => indent(cyan(command))));
  return [
    bold("The sandbox is still up."),
    suggest("See it in the console, which shows each change as it happens:", consoleLink),
    suggest("In another terminal, point slipway at it:", `slipway() { ${settings} ${program} "$@"; }`),
    suggest("Look closer:", `slipway describe ${ref.name}`),
    suggest(
      `Change a nodeCount in ${file}, then:`,
      `slipway plan -f ${shellWord(file)}`,
      `slipway apply -f ${shellWord(file)}`,
    ),
    suggest("Check for drift, then take it down:", "slipway reconcile", `slipway delete ${ref.name}`),
    dim("Press Ctrl-C to stop the sandbox and remove its files."),
  ].join("\n\n");
}
