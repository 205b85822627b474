import { readFile, stat } from "node:fs/promises";
import { type Document, isMap, isScalar, isSeq, parseDocument, type YAMLMap, YAMLSeq } from "yaml";
import { whyUnreadable } from "../../client/files/errors.ts";
import { parseJson } from "../../schemas/values/json.ts";
import { valueAt } from "../../schemas/values/path.ts";
import { toYaml } from "../../schemas/values/yaml-text.ts";
import { CliError } from "../errors.ts";

const SECTIONS = { clusters: "cluster", users: "user", contexts: "context" } as const;
export type Section = keyof typeof SECTIONS;

const EMPTY = "apiVersion: v1\nkind: Config\n";

/** One of the user's kubeconfig files, edited in place so that its comments and all else in it stay. */
export class KubeconfigFile {
  isChanged = false;

  private constructor(
    readonly path: string,
    readonly exists: boolean,
    private readonly document: Document,
    private readonly isJson: boolean,
  ) {}

  static async read(path: string): Promise<KubeconfigFile> {
    const text = await readIfAny(path);
    const isJson = text?.trimStart().startsWith("{") === true && parseJson(text) !== undefined;
    const found = isJson ? parseDocument(text) : parseVerbatim(text ?? "");
    const document = isBlank(found) ? parseVerbatim(`${text ?? ""}\n${EMPTY}`.trimStart()) : found;
    const isList = (section: string): boolean =>
      (document.get(section) ?? null) === null || isSeq(document.get(section));
    if (document.errors.length === 0 && isMap(document.contents) && Object.keys(SECTIONS).every(isList)) {
      return new KubeconfigFile(path, text !== undefined, document, isJson);
    }
    // The parser's own message would quote the line, which may hold a credential.
    const line = document.errors[0]?.linePos?.[0].line;
    const message = `${path}${line ? `:${line}` : ""} is not a valid kubeconfig, so it was left as it is.`;
    throw new CliError("UnreadableKubeconfig", message, "Correct it, or name another file in KUBECONFIG.");
  }

  get currentContext(): unknown {
    return this.document.get("current-context");
  }

  use(context: string): void {
    this.document.set("current-context", nodeOf(context));
    this.isChanged = true;
  }

  get(section: Section, name: string): unknown {
    return this.find(section, name)?.toJS(this.document);
  }

  /** Other fields of the entry stay, such as a context's namespace or a cluster's proxy. */
  set(section: Section, name: string, fields: object): void {
    const entry = this.find(section, name);
    const key = SECTIONS[section];
    this.isChanged = true;
    if (entry) {
      for (const [field, value] of Object.entries(fields)) entry.setIn([key, field], nodeOf(value));
      return;
    }
    const present = this.document.get(section);
    const list = isSeq(present) && present.items.length > 0 ? present : new YAMLSeq();
    list.add(nodeOf({ name, [key]: fields }));
    this.document.set(section, list);
  }

  toString(): string {
    if (this.isJson) return `${JSON.stringify(this.document, null, 2)}\n`;
    return this.document.toString({ indentSeq: false, lineWidth: 0 });
  }

  private find(section: Section, name: string): YAMLMap | undefined {
    const list = this.document.get(section);
    return isSeq(list) ? list.items.filter(isMap).find((entry) => entry.get("name") === name) : undefined;
  }
}

async function readIfAny(path: string): Promise<string | undefined> {
  // Saving would put a file in the place of a device such as /dev/null.
  let fault = "is not a regular file";
  try {
    if ((await stat(path)).isFile()) return await readFile(path, "utf8");
  } catch (error) {
    if (valueAt(error, ["code"]) === "ENOENT") return undefined;
    fault = whyUnreadable(error);
  }
  throw new CliError("UnreadableKubeconfig", `${path} ${fault}.`, "Check it, or set KUBECONFIG.");
}

function isBlank({ contents }: Document): boolean {
  return contents === null || (isScalar(contents) && contents.source === "");
}

/** Numbers and dates stay text, so that they are written back as they were spelt. */
function parseVerbatim(text: string): Document {
  return parseDocument(text, { schema: "failsafe", customTags: ["bool", "null"] });
}

/** Writes the value as YAML and parses that, so that a name such as "on" gets its quotes. */
function nodeOf(value: unknown): unknown {
  return parseVerbatim(toYaml(value)).contents;
}
