export const frontMatter = /^\s*---[ \t]*\n(?:(.*?)\n)??---[ \t]*(?:\n|$)/s;

/** Prose may open with a rule, which is no front matter. */
export const withoutFrontMatter = (markdown: string): string =>
  /^\s*---\s*\n[\w-]+:/.test(markdown) ? markdown.replace(frontMatter, "") : markdown;
