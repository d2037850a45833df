// Preloaded into a process that is being measured. It writes the peak resident kilobytes to descriptor 3.
const { readFileSync, writeSync } = require("node:fs");

process.on("exit", () => {
  // On Linux, getrusage also counts what the parent held when it forked.
  const peak = process.platform === "linux" && /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1];
  writeSync(3, String(peak || process.resourceUsage().maxRSS));
});
