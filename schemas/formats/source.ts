import { LIMITS } from "../api/limits.ts";
import type { Diagnostics } from "./diagnostics.ts";

export interface Source {
  file: string | undefined;
  /** With "\n" for every line ending. */
  text: string;
  /** For each line of the text, its line in the file, if substitution has moved any. */
  lines?: readonly number[];
}

export const SPLIT_THE_FILE = "Shorten it, or split it into several files.";

/** What copying from a web page leaves behind. The errors that follow from it would not name the cause. */
const PASTING_ACCIDENTS: [pattern: RegExp, message: string, remedy: string][] = [
  [/^```/m, "the line is a Markdown code fence", "Remove it."],
  [/^[ -]*(\w+:)?\u00A0/m, "the line has a no-break space, which YAML takes for text", "Type a plain space instead."],
];

/** Stops just past the limit, which is enough for the reader to refuse the input. */
export async function readUpToLimit(stream: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LIMITS.fileBytes) break;
  }
  return Buffer.concat(chunks);
}

/** Bytes that are not text become U+FFFD, which is harmless in a comment and refused in a value. */
export function decode(bytes: Uint8Array, file: string | undefined, diagnostics: Diagnostics): Source | undefined {
  const refuse = (message: string): undefined =>
    diagnostics.refuse({ file, line: 1, path: [] }, message, SPLIT_THE_FILE);
  if (bytes.length > LIMITS.fileBytes) return refuse(`the file is larger than ${LIMITS.fileBytes / 1024 ** 2} MiB`);
  const text = new TextDecoder(detectEncoding(bytes)).decode(bytes);
  if (hasMoreLines(text, LIMITS.fileLines)) return refuse(`the file has more than ${LIMITS.fileLines} lines`);
  // Files that were joined with `cat` have a byte order mark before each part, and DOS tools end one with Ctrl-Z.
  const plain = text.replace(/\r\n?/g, "\n").replace(/^\uFEFF+/gm, "");
  for (const [pattern, message, remedy] of PASTING_ACCIDENTS) {
    const before = pattern.exec(plain)?.index;
    if (before === undefined) continue;
    diagnostics.warn({ file, line: plain.slice(0, before).split("\n").length, path: [] }, message, remedy);
  }
  return { file, text: plain.endsWith("\x1a") ? plain.slice(0, -1) : plain };
}

function hasMoreLines(text: string, most: number): boolean {
  return text.split(/\r\n?|\n/, most + 1).length > most;
}

/** YAML starts with an ASCII character, so a zero byte gives UTF-16 away even without a byte order mark. */
function detectEncoding([first, second]: Uint8Array): string {
  if ((first === 0xfe && second === 0xff) || first === 0) return "utf-16be";
  if ((first === 0xff && second === 0xfe) || second === 0) return "utf-16le";
  return "utf-8";
}
