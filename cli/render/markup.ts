import { count, listSome } from "../../schemas/values/words.ts";
import { oneLine, printable } from "./text.ts";

// Helpers for GitHub's markdown that keep untrusted text from being read as markup.

const MOST_NAMES = 50;
const LONGEST_LINE = 500;

/** A block of as many of the lines as fit. Only a run of three backticks could end it early, so none is left. */
export function fenced(language: string, content: string[], room: number): string {
  const more = (amount: number): string => `… and ${count(amount, "more line")}`;
  const block = (body: string[]): string => [`\`\`\`${language}`, ...body, "```"].join("\n");
  const shown: string[] = [];
  let left = room - bytesIn(block([more(content.length)]));
  for (const line of content.map((text) => shortened(printable(text).replace(/`(?=``)/g, "` ")))) {
    left -= bytesIn(`${line}\n`);
    if (left < 0) return block([...shown, more(content.length - shown.length)]);
    shown.push(line);
  }
  return block(shown);
}

function shortened(line: string): string {
  const characters = [...line];
  return characters.length > LONGEST_LINE ? `${characters.slice(0, LONGEST_LINE).join("")}…` : line;
}

/** For names and figures, none of which has a character that would end a span or a table's cell. */
export function code(text: string): string {
  return `\`${shortened(oneLine(printable(text)).replace(/[`|]/g, "?"))}\``;
}

export function names(refs: string[], most = MOST_NAMES): string {
  return listSome(refs.map(code), most);
}

export function escapeHtml(text: string): string {
  return text.replace(/[^\w./-]/gu, (character) => `&#${character.codePointAt(0)};`);
}

export function paragraphs(...parts: (string | false)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function bytesIn(text: string): number {
  return Buffer.byteLength(text);
}

export function row(...cells: string[]): string {
  return `| ${cells.join(" | ")} |`;
}
