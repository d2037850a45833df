#!/usr/bin/env node
await import(new URL("../dist/bin.js", import.meta.url).href).catch((error) => {
  if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
  console.error(`audit-record: ${error.message}\nIn a clone, run "npm run build". Otherwise, install it again.`);
  // Node.js would exit 1, which here is a verdict.
  process.exitCode = 2;
});
