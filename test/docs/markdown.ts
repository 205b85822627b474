import { readdirSync, readFileSync } from "node:fs";

export const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync("docs", { recursive: true, encoding: "utf8" }).flatMap((name) =>
    name.endsWith(".md") ? [`docs/${name}`] : [],
  ),
];

const FENCE = /^ *```(\w*)\n([\s\S]*?)^ *```$/gm;

export const proseOf = (page: string) => readFileSync(page, "utf8").replace(FENCE, "");

export function fencesOf(page: string) {
  return [...readFileSync(page, "utf8").matchAll(FENCE)].map(([, language, text]) => ({ language, text: text! }));
}

export function blocksOf(page: string, language: string): string[] {
  return fencesOf(page).flatMap((fence) => (fence.language === language ? [fence.text] : []));
}

/** The lines of a page's shell blocks, without their comments. */
export function commandsOf(page: string): string[] {
  return blocksOf(page, "sh")
    .flatMap((block) => block.replaceAll("\\\n", " ").split("\n"))
    .map((line) => line.replace(/(^|\s)#.*/, "").trim())
    .filter(Boolean);
}
