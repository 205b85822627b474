import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { PAGES, proseOf } from "./markdown.ts";

/** As GitHub names them. */
function anchorsOf(page: string) {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

const linksOf = (page: string) => [...proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link!);

it.for(PAGES)("%s links only to what exists", (page) => {
  const broken = linksOf(page).filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

it.for(PAGES)("%s names only files and scripts that exist", (page) => {
  const text = readFileSync(page, "utf8");
  const { scripts } = JSON.parse(readFileSync("package.json", "utf8"));
  const paths = text.matchAll(
    /[` ]((?:cdk|cli|console|examples|lambdas|local|schemas|test)\/[a-z0-9/.-]*?)\.?(?=[`\s])/g,
  );
  expect([...paths].map(([, path]) => path!).filter((path) => !existsSync(path))).toEqual([]);
  expect([...text.matchAll(/npm run ([\w:]+)/g)].map(([, name]) => name!).filter((name) => !scripts[name])).toEqual([]);
});

it("lists every page in the README", () => {
  expect(linksOf("README.md")).toEqual(expect.arrayContaining(PAGES.slice(1)));
});
