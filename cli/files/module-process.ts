import { readFileSync, realpathSync } from "node:fs";
import { dirname, extname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { type CallSite, callSitesIn, define, definedAt } from "../../client/define.ts";
import type { Problem } from "../../schemas/api/problem.ts";
import type { Definition } from "../../schemas/formats/definitions.ts";
import { findNonJson, isPlainObject, whatIs } from "../../schemas/values/non-json.ts";
import { formatPath } from "../../schemas/values/path.ts";

// The program that runs one module, and sends what it exports to its parent.

export const PROGRAM = fileURLToPath(import.meta.url);

export interface ModuleReading {
  definitions: Definition[];
  problems: Problem[];
}

const EXPORT_REMEDY = 'Export the resources, as in "export default define([…])".';

class UserModule {
  private readonly path: string;
  private readonly source: string;

  constructor(private readonly file: string) {
    this.path = realpathSync(file);
    this.source = readFileSync(file, "utf8");
  }

  async read(): Promise<ModuleReading> {
    const { createJiti } = await import("jiti");
    // jiti's cache is in a temporary folder that every user can read and write.
    const jiti = createJiti(this.path, { fsCache: false, virtualModules: { "slipway/client": { define } } });
    // Without forceTranspile, JavaScript that throws is run a second time.
    const options = { filename: this.path, ext: extname(this.path).toLowerCase(), async: true, forceTranspile: true };
    const exports = Object(await jiti.evalModule(this.source, options));
    const line = this.lineOf(/^[ \t]*export\s+(default\b|\{[^}]*\bdefault\b)/m);
    // Where the default export is undefined, jiti's proxy would give the whole module.
    const exported = Object.getOwnPropertyDescriptor(exports, "default");
    if (!exported) {
      return failed({ file: this.file, line, message: "the module has no default export", remedy: EXPORT_REMEDY });
    }
    return this.collect(await (exported.get?.() ?? exported.value), { file: this.file, line });
  }

  private collect(exported: unknown, exportedAt: CallSite): ModuleReading {
    const reading: ModuleReading = { definitions: [], problems: [] };
    const visit = (value: unknown, path: number[], lists: unknown[]): void => {
      if (Array.isArray(value) && !lists.includes(value)) {
        for (const [index, item] of value.entries()) visit(item, [...path, index], [...lists, value]);
      } else if (isPlainObject(value)) {
        const site = definedAt(value);
        const place = site ? this.shown(site) : exportedAt;
        const problem = findNonJson(value);
        if (!problem) reading.definitions.push({ ...place, value });
        else
          reading.problems.push({
            ...place,
            field: formatPath(problem.path),
            message: problem.message,
            remedy: problem.remedy,
          });
      } else {
        // To pass over an undefined, as from a function that forgot to return, would have --prune delete its resource.
        const what = path.length > 0 ? `item ${formatPath(path)} of the default export` : "the default export";
        const message = `${what} is ${Array.isArray(value) ? "a list that holds itself" : whatIs(value)}, not a resource`;
        reading.problems.push({ ...exportedAt, message, remedy: EXPORT_REMEDY });
      }
    };
    visit(exported, [], []);
    return reading;
  }

  explain(error: unknown): Problem {
    const text = error instanceof Error ? error.message : inspect(error);
    // This is how jiti words what Babel could not parse.
    const [, reason, file, line] = /^(?:\w*Error|BABEL_\w+): (.*?)\s*\n (.+):(\d+):\d+$/s.exec(text) ?? [];
    if (file) {
      const message = `the module has a syntax error: ${reason}`;
      return { ...this.shown({ file, line: Number(line) }), message, remedy: "Check this line and those just above." };
    }
    const site = callSitesIn(error instanceof Error ? (error.stack ?? "") : "").find(
      ({ file }) => file !== PROGRAM && !file.split(/[/\\]/).includes("node_modules"),
    );
    const place = site ? this.shown(site) : { file: this.file, line: this.lineOf(/\bthrow\b/) };
    const missing = /^Cannot find (?:module|package) '.*?'/.exec(text)?.[0];
    if (missing) return { ...place, message: missing, remedy: "Check the import's path, or install the package." };
    const message = `the module threw ${error instanceof Error ? `${error.name}: ` : ""}${text}`;
    return { ...place, message, remedy: "Correct the module. SLIPWAY_DEBUG=1 shows the stack." };
  }

  /** Names a file as the user named the module. */
  private shown({ file, line }: CallSite): CallSite {
    if (file === this.path) return { file: this.file, line };
    const below = relative(dirname(this.path), file);
    return { file: below.startsWith(`..${sep}`) ? file : join(dirname(this.file), below), line };
  }

  private lineOf(pattern: RegExp): number {
    return this.source.slice(0, pattern.exec(this.source)?.index ?? 0).split("\n").length;
  }
}

function failed(problem: Problem): ModuleReading {
  return { definitions: [], problems: [problem] };
}

async function main(file: string): Promise<void> {
  const module = new UserModule(file);
  const send = (reading: ModuleReading): unknown => process.send?.({ reading }, () => process.exit());
  const fail = (error: unknown): void => {
    if (process.env.SLIPWAY_DEBUG) console.error(error);
    send(failed(module.explain(error)));
  };
  process.on("uncaughtException", fail);
  await module
    .read()
    .then(async (reading) => {
      // A promise that nobody awaited may have failed, and left the list short.
      await new Promise(setImmediate);
      send(reading);
    })
    .catch(fail);
}

if (process.argv[1] === PROGRAM) void main(process.argv[2] ?? "");
