/** Serves a bundle of the source on loopback, and drives it in a real Chromium. */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join, relative } from "node:path";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { inProject } from "../../scripts/project.js";

export { inProject };

const TYPES = { ".js": "text/javascript", ".html": "text/html", ".css": "text/css" };

function chromiumPath() {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) =>
      ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
    )
    .find((path) => existsSync(path));
  const path = process.env.ANNALS_CHROMIUM ?? found;
  if (!path) throw new Error("Install Chromium, or name its program in ANNALS_CHROMIUM.");
  return path;
}

export const launchOptions = () => ({ executablePath: chromiumPath(), args: ["--disable-quic"] });

export const launch = () => chromium.launch(launchOptions());

/**
 * Bundles `script` as the module of the page at `url`. Its imports start at the project's root, and
 * its exports become globals. `folders` maps the start of a URL's path to a folder to serve.
 */
export async function servePage(script, { body = "", folders = {} } = {}) {
  const outdir = inProject("page");
  const { outputFiles } = await build({
    stdin: { contents: script, resolveDir: inProject(""), loader: "ts" },
    entryNames: "page",
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "browser",
    target: "es2023",
    write: false,
  });
  const files = new Map(
    outputFiles.map(({ path, contents }) => [`/${relative(outdir, path)}`, contents]),
  );
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Test</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">${body}
<script type="module">import * as all from "/page.js"; Object.assign(window, all);</script></html>`;
  files.set("/index.html", Buffer.from(html));

  const fileAt = async (path) => {
    const prefix = Object.keys(folders).find((start) => path.startsWith(start));
    if (!prefix) return files.get(path);
    return readFile(join(folders[prefix], path.slice(prefix.length))).catch(() => undefined);
  };
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const path = pathname === "/" ? "/index.html" : pathname;
    void fileAt(path).then((bytes) => {
      response.statusCode = bytes ? 200 : 404;
      response.setHeader("content-type", TYPES[extname(path)] ?? "application/octet-stream");
      return response.end(bytes);
    });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

/** Tabs of one browser context share their storage. `errors` gathers what the page left uncaught. */
export async function openTab(context, url) {
  const tab = Object.assign(await context.newPage(), { errors: [] });
  tab.on("pageerror", (error) => tab.errors.push(error));
  await tab.goto(url);
  return tab;
}
