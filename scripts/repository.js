// The repository's public address is set once, as `repository` in the root package.json.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "./workspace.js";

const GITHUB_URL = /^(?:git\+)?(https:\/\/github\.com\/[\w-]+\/[\w.-]+?)(?:\.git|\/)?$/;
const CODE_OR_RELATIVE_LINK = /^```[\s\S]*?^```$|`[^`\n]*`|(!?)\[([^\]\n]*)\]\((?!\w+:|#)([^)\s]+)\)/gm;

export const HOW_TO_SET = 'Set "repository" in the root package.json to https://github.com/OWNER/NAME.';

/** @returns {string | undefined} the address, if one is set. One of another form ends this process. */
export function repositoryAddress() {
  const { repository } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  if (repository === undefined) return undefined;
  const address = GITHUB_URL.exec(repository?.url ?? repository)?.[1];
  if (address !== undefined) return address;
  console.error(`${JSON.stringify(repository)} is not the address of a GitHub repository. ${HOW_TO_SET}`);
  process.exit(2);
}

/**
 * @param {string} directory the package's, relative to the root
 * @param {string} address
 * @returns {object} the fields of a package.json that lead to the repository
 */
export function repositoryFields(directory, address) {
  return {
    repository: { type: "git", url: `git+${address}.git`, directory },
    homepage: `${address}#readme`,
    bugs: `${address}/issues`,
  };
}

/**
 * Makes a README's relative links work outside the repository. With no address, each becomes text that names its file.
 * @param {string} markdown
 * @param {string} directory the package's, relative to the root
 * @param {string | undefined} address
 * @returns {string}
 */
export function withPublicLinks(markdown, directory, address) {
  return markdown.replace(CODE_OR_RELATIVE_LINK, (whole, image, text, target) => {
    if (target === undefined) return whole;
    const path = posix.join(directory, target);
    if (address === undefined) return `${text} (\`${path.replace(/#.*/, "")}\` in the repository)`;
    return `${image}[${text}](${address}/${image ? "raw" : "blob"}/HEAD/${path})`;
  });
}
