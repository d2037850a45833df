import { expect, onTestFinished, test, vi } from "vitest";
import { stamp } from "../src/ids.js";

test("an id and its timestamp hold the clock's time, however the clock moves", () => {
  const now = vi.spyOn(Date, "now");
  onTestFinished(() => now.mockRestore());
  for (const start of [0, 2 ** 32 - 2, 27_000_000 * 2 ** 16 - 2, Date.UTC(2026, 11, 31, 23, 59, 59, 998)]) {
    for (const step of [0, 1, 2, 3, 12, 113, 50, 1002, 0]) {
      now.mockReturnValue(start + step);
      const { event_id, occurred_at } = stamp();
      expect(occurred_at).toBe(new Date(start + step).toISOString());
      expect(event_id).toMatch(/^[0-9a-f]{8}-[0-9a-f]{4}-7/);
      expect(Number.parseInt(event_id.slice(0, 13).replace("-", ""), 16)).toBe(start + step);
    }
  }
});
