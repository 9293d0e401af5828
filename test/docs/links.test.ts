import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { marked } from "marked";
import { expect, it } from "vitest";
import { inProject } from "../../scripts/project.js";

const pages = [
  "README.md",
  "examples/README.md",
  "examples/python-provider/README.md",
  ...readdirSync(inProject("docs")).map((name) => `docs/${name}`),
].filter((name) => name.endsWith(".md"));

function tokensIn(path: string) {
  const tokens = [];
  void marked.walkTokens(marked.lexer(readFileSync(path, "utf8")), (token) => {
    tokens.push(token);
  });
  return tokens;
}

/** As GitHub makes them. */
const anchorsIn = (path: string) =>
  tokensIn(path)
    .filter(({ type }) => type === "heading")
    .map(({ text }) =>
      text
        .toLowerCase()
        .replaceAll(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );

function resolves(href: string, page: string) {
  const [file, anchor] = href.split("#");
  const target = file ? resolve(dirname(page), file) : page;
  return existsSync(target) && (!anchor || anchorsIn(target).includes(anchor));
}

it.each(pages)("%s links only to files and headings that exist", (name) => {
  const page = inProject(name);
  const links = tokensIn(page).flatMap(({ href }) => (href && !URL.canParse(href) ? [href] : []));
  expect(links.filter((href) => !resolves(href, page))).toEqual([]);
});
