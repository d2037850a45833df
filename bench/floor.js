// The yardstick F: one thread reads the files, and parses and hashes each line. With --raw it only hashes their bytes.
import { createHash, hash } from "node:crypto";
import { createReadStream } from "node:fs";

const raw = process.argv[2] === "--raw";

for (const path of process.argv.slice(raw ? 3 : 2)) {
  const whole = createHash("sha256");
  let rest = Buffer.alloc(0);
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) {
    if (raw) whole.update(chunk);
    else rest = parseAndHashLines(Buffer.concat([rest, chunk]));
  }
  whole.digest();
}

/**
 * @param {Buffer<ArrayBuffer>} bytes
 * @returns {Buffer<ArrayBuffer>} what follows the last line feed
 */
function parseAndHashLines(bytes) {
  let start = 0;
  for (let end = bytes.indexOf(10); end !== -1; end = bytes.indexOf(10, start)) {
    const line = bytes.toString("utf8", start, end);
    JSON.parse(line);
    hash("sha256", line, "hex");
    start = end + 1;
  }
  return bytes.subarray(start);
}
