import { expect, it } from "vitest";
import { withPublicLinks } from "../../scripts/repository.js";

const KEPT = "[a](https://example.org/a) [b](#b) `c[0](d)`\n```js\ne[0](f)\n```\n";
const README = `${KEPT}[The \`x\` page](../../docs/x.md#y) ![Shot](shot.png)`;

it("makes a README's relative links absolute", () => {
  expect(withPublicLinks(README, "packages/core", "https://github.com/o/r")).toBe(
    `${KEPT}[The \`x\` page](https://github.com/o/r/blob/HEAD/docs/x.md#y) ![Shot](https://github.com/o/r/raw/HEAD/packages/core/shot.png)`,
  );
});

it("leaves no dead link where the repository has no address", () => {
  expect(withPublicLinks(README, "packages/core", undefined)).toBe(
    `${KEPT}The \`x\` page (\`docs/x.md\` in the repository) Shot (\`packages/core/shot.png\` in the repository)`,
  );
});
