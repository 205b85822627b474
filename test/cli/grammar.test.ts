import type { Command } from "commander";
import { describe, expect, it } from "vitest";
import { splitWords, suggest } from "../../cli/completion/suggest.ts";
import { buildProgram } from "../../cli/program.ts";
import { Terminal } from "../../cli/terminal/terminal.ts";
import { parseSelector } from "../../schemas/values/selector.ts";

/** The parser, with commands that do nothing. */
const aProgram = () => buildProgram(async () => {});

function commandsUnder(parent: Command, path: string[] = []): [name: string, command: Command][] {
  const listed = parent.createHelp().visibleCommands(parent);
  return parent.commands
    .filter((command) => listed.includes(command))
    .flatMap((command) => {
      const own = [...path, command.name()];
      return [[own.join(" "), command], ...commandsUnder(command, own)];
    });
}

function examplesOf(command: Command): string[] {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  const lines = help.split("\nExamples:\n")[1]?.split("\n") ?? [];
  return lines.filter((line) => /^ +[^# ]/.test(line));
}

describe("help", async () => {
  it.for(commandsUnder(await aProgram()))(
    "for %s has examples, each of which runs that command",
    async ([name, command]) => {
      const examples = examplesOf(command);
      expect(examples, "Add some to its file in cli/commands/").not.toEqual([]);
      for (const example of examples) {
        // Up to a pipe, a redirection or the end of a substitution.
        const line = /slipway ((?:'[^']*'|[^|<>)])*)/.exec(example)![1]!.trim();
        const chosen: Command[] = [];
        const program = (await aProgram()).hook("preAction", (_program, action) => void chosen.push(action));
        await program.parseAsync(splitWords(line), { from: "user" });
        const [path] = commandsUnder(program).find(([, each]) => each === chosen[0])!;
        expect(`${path} `.startsWith(`${name} `), example).toBe(true);
      }
    },
  );
});

describe("completion", () => {
  const env = { XDG_CONFIG_HOME: "/nonexistent", SLIPWAY_HOME: "/nonexistent" };
  const context = { env, entry: "", terminal: new Terminal(env), flags: {} };
  const complete = async (line: string) => {
    const found = await suggest(context, await aProgram(), `slipway ${line}`);
    return typeof found === "string" ? found : found.map(({ value }) => value).join(" ");
  };

  it.for([
    ["re", "reconcile resume restore"],
    ["__", ""],
    ["--context embedded ro", "rollout rollback"],
    ["secret ", "set list delete"],
    ["get -o ", "text json yaml"],
    ["plan --output=m", "--output=markdown"],
    ["credential set --name a ", "digitalocean controlplane hetzner"],
    ["credential set digitalocean d", ""],
    ["versions d", "doks"],
    ["context use ", "embedded"],
    ["apply -f ", ":files"],
    ["apply -f 'a b.yaml' ", ":files"],
    ["plan --out=", ":files"],
    ["restore lab --from ", ":files"],
    ["apply -f a.yaml --y", "--yes"],
    ["apply --yes --y", ""],
    ["apply --plan p --pr", "--profile"],
    ["apply --prune --pl", ""],
    ["serve --un", ""],
    ["backup lab --o", "--output"],
    ["describe ", ""],
  ])("of %j gives %j", async ([line, expected]) => {
    expect(await complete(line!)).toBe(expected);
  });

  it("offers every command and flag that help lists", async () => {
    for (const [name, command] of commandsUnder(await aProgram())) {
      expect((await complete(name)).split(" ")).toContain(command.name());
      const flags = command.options.filter(({ hidden }) => !hidden).map(({ long }) => long);
      expect((await complete(`${name} -`)).split(" ")).toEqual(expect.arrayContaining(flags));
    }
  });
});

describe("a label selector", () => {
  const fleet = { a: { env: "prod", "x.io/tier": "2" }, b: { env: "dev", "x.io/tier": "10" }, c: { env: "" }, d: {} };

  it.for([
    ["env=prod", "a"],
    [" env == prod ", "a"],
    ["env!=prod", "bcd"],
    ["env=", "c"],
    ["env", "abc"],
    ["!env", "d"],
    ["env in (prod, dev)", "ab"],
    ["env notin (prod,dev)", "cd"],
    ["env in(prod,dev),x.io/tier>2", "b"],
    ["x.io/tier<10", "a"],
    ["env,!x.io/tier", "c"],
    ["constructor", ""],
  ])("%j chooses %j", ([text, expected]) => {
    const { matches } = parseSelector(text!)!;
    const chosen = Object.entries(fleet).filter(([, labels]) => matches(labels));
    expect(chosen.map(([name]) => name).join("")).toBe(expected);
  });

  it.for(["", "env=prod,", "=prod", "env=a b", "env in prod", "env in (a", "!env=prod", "tier>two", "env=prod*"])(
    "%j is refused",
    (text) => expect(parseSelector(text)).toBeUndefined(),
  );

  it.for(["env!=", "env notin ()", "env notin (prod,)"])(
    "%j, which an unset variable has widened, is refused",
    (text) => expect(parseSelector(text)).toBeUndefined(),
  );

  it("is narrowed by a second one", async () => {
    const program = await (await aProgram()).parseAsync(["get", "-l", "env=prod", "-l", "x.io/tier"], { from: "user" });
    const { selector } = program.commands.find((command) => command.name() === "get")!.opts();
    expect(Object.values(fleet).filter(selector.matches)).toEqual([fleet.a]);
  });
});
