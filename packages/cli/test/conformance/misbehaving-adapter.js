// Accepts every record, but misbehaves on one whose event_id is "a". Each process that it starts is noted in a file.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [habit, log, when] = process.argv.slice(2);
const helper = spawn(process.execPath, ["-e", "setTimeout(() => {}, 600000)"], { stdio: "inherit" });
appendFileSync(log, `${process.pid}\n${helper.pid}\n`);
process.on("SIGTERM", () => {});

const flood = () => process.stdout.write("x".repeat(1 << 20), flood);
const HABITS = {
  exits() {
    console.error("out of \u001b[2Jluck");
    process.exit(3);
  },
  "is killed": () => process.kill(process.pid, "SIGKILL"),
  hangs: () => {},
  floods: flood,
  "prints prose": () => console.log("checking..."),
  "prints other JSON": () => console.log('{"ok":"no"}'),
  "prints bytes": () => process.stdout.write(Buffer.from([0xff, 0x0a])),
  "answers twice": () => console.log('{"ok":false}\n{"ok":false}'),
};

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if (request.op === "hello" && when !== "hello") {
    console.log(JSON.stringify({ name: "<b>|odd", version: "1", ops: ["verify"], extensions: ["caller-governance"] }));
  } else if (when || request.records[0].includes('"event_id":"a"')) HABITS[habit]();
  else console.log('{"ok":true}');
}
