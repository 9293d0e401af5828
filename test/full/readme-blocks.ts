import { readFileSync } from "node:fs";

const README = readFileSync(new URL("../../README.md", import.meta.url), "utf8");

export const BLOCKS = Array.from(
  README.matchAll(/^```(.*)\n([^]*?)^```$/gm),
  ([, language, code]) => ({ language: language!, code: code! }),
);

const codeIn = (wanted: string) =>
  BLOCKS.filter(({ language }) => language === wanted).map(({ code }) => code);

export const PROGRAMS = codeIn("ts");

export const COMMANDS = codeIn("sh")
  .flatMap((code) => code.split("\n"))
  .map((line) => line.replace(/(^|\s+)#.*/, ""))
  .filter(Boolean);
