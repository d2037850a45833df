/** The sentence that marks a file as generated from `source`, a path in the repository. */
export function notice(source: string): string {
  return `Generated from ${source} by "npm run generate". Do not edit.`;
}

/** The first line of a generated module. */
export function banner(source: string): string {
  return `// ${notice(source)}\n`;
}

/** The first line of a generated page. */
export function pageBanner(source: string): string {
  return `<!-- ${notice(source)} -->\n`;
}
