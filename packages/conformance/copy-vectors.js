// Vectors are copied at build time, so that registering an extension changes no committed file of this package.
import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";

const GROUPS = ["core", "extensions"];

rmSync("dist/vectors", { recursive: true, force: true });
for (const group of GROUPS) cpSync(`../../vectors/${group}`, `dist/vectors/${group}`, { recursive: true });

// A build restored from a cache can leave a removed extension's file behind, so the loader goes by this list.
const files = GROUPS.flatMap((group) =>
  readdirSync(`dist/vectors/${group}`)
    .sort()
    .map((name) => `${group}/${name}`),
);
writeFileSync("dist/vectors/index.json", JSON.stringify(files));

for (const name of readdirSync("../../registry/core").filter((each) => /^(vector|adapter)/.test(each))) {
  cpSync(`../../registry/core/${name}`, `dist/schemas/${name}`);
}
