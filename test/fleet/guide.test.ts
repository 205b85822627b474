import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { folderWith } from "../cli/fixtures.ts";
import { fencesOf, PAGES } from "../docs/markdown.ts";
import { startSandbox } from "../docs/sandbox.ts";
import { runCli } from "../support/cli.ts";

const GUIDE = PAGES.filter((page) => page.startsWith("docs/guide/")).sort();

/** The two banners, and progress that is printed only if a poll happens to see it. */
const NOT_COMPARED = /^(Sandbox:|Service:|Wave \d+ of|\S+ +running {2}).*\n/gm;

function withoutWhatVaries(output: string) {
  return output
    .replace(NOT_COMPARED, "")
    .replace(/\b(op|ro)-\w+/g, "ID")
    .replace(/\d{4}-[\d-]+T[\d:.]+Z/g, "TIME")
    .replace(/\b(\d+m \d+s|\d+[ms])(?= ago| {2})/g, "AGE")
    .replaceAll(` ${userInfo().username} `, " root ")
    .replace(/ +/g, " ")
    .trim();
}

/** Matches the whole of the output, where `...` stands for any text. */
function patternFor(listing: string) {
  const parts = withoutWhatVaries(listing).split("...");
  return new RegExp(`^${parts.map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join(".*")}$`, "s");
}

/** A YAML block whose first line is a comment is the file that the comment names. */
function saveFile(cwd: string, block: string) {
  const [, name] = /^# (\S+)\n/.exec(block) ?? [];
  if (!name) return;
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), block);
}

function editFile(cwd: string, diff: string) {
  const [, name, before, after] = /^--- (.+)\n-(.+)\n\+(.+)\n$/.exec(diff)!;
  const text = readFileSync(join(cwd, name!), "utf8");
  expect(text).toContain(before);
  writeFileSync(join(cwd, name!), text.replace(before!, after!));
}

function commandsIn(transcript: string) {
  return transcript
    .split(/^\$ slipway /m)
    .slice(1)
    .map((entry) => {
      const [, line, listing, code = "0"] = /^(.*?)\n(.*?)(?:\$ echo \$\?\n(\d+)\n)?$/s.exec(entry)!;
      return { line: line!, listing: listing!, code: Number(code) };
    });
}

it("prints what the guide shows, when its commands are run in order in a sandbox", async (test) => {
  const cwd = folderWith(test);
  const env = await startSandbox(test);
  const verbs = new Set<string>();
  let rollout = "";

  for (const { language, text } of GUIDE.flatMap(fencesOf)) {
    if (language === "yaml") saveFile(cwd, text);
    if (language === "diff") editFile(cwd, text);
    if (language !== "console") continue;
    for (const { line, listing, code } of commandsIn(text)) {
      const args = line.replace(/\bro-\w+/, rollout).split(" ");
      const ran = await runCli(args, { cwd, env, shell: '"$@" 2>&1' });
      expect(withoutWhatVaries(ran.stdout), line).toMatch(patternFor(listing));
      expect(ran.code, line).toBe(code);
      verbs.add(args[0]!);
      rollout = /\bro-\w+/.exec(ran.stdout)?.[0] ?? rollout;
    }
  }

  expect([...verbs]).toEqual(expect.arrayContaining(["plan", "apply", "approve", "rollback", "delete"]));
});
