import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import type { Plan } from "./plan.js";

/** What installing, building and releasing leave inside a generated package. */
const LEFT_BY_TOOLS = new Set(["node_modules", "dist", ".turbo", "CHANGELOG.md"]);

/** Writes the files that differ and removes those that no output makes any more. Returns the paths of both. */
export function applyPlan(root: string, plan: Plan): string[] {
  const stale = staleFiles(root, plan);
  for (const path of stale) {
    const text = plan.files[path];
    if (text === undefined) rmSync(join(root, path), { recursive: true });
    else {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  }
  return stale;
}

/** The paths that are left over, missing or different from the plan. */
export function staleFiles(root: string, plan: Plan): string[] {
  const planned = Object.keys(plan.files);
  const leftOver = plan.owns.flatMap((owned) => expand(root, owned)).flatMap((path) => strays(root, path, planned));
  const differing = planned.filter(
    (path) => !existsSync(join(root, path)) || readFileSync(join(root, path), "utf8") !== plan.files[path],
  );
  return [...new Set(leftOver), ...differing];
}

function expand(root: string, owned: string): string[] {
  if (!owned.endsWith("*")) return existsSync(join(root, owned)) ? [owned] : [];
  const parent = posix.dirname(owned);
  if (!existsSync(join(root, parent))) return [];
  const paths = readdirSync(join(root, parent)).map((name) => `${parent}/${name}`);
  return paths.filter((path) => path.startsWith(owned.slice(0, -1)));
}

function strays(root: string, path: string, planned: string[]): string[] {
  if (!planned.some((file) => file === path || file.startsWith(`${path}/`))) return [path];
  if (!statSync(join(root, path)).isDirectory()) return [];
  const names = readdirSync(join(root, path)).filter((name) => !LEFT_BY_TOOLS.has(name));
  return names.flatMap((name) => strays(root, `${path}/${name}`, planned));
}
