import { performance } from "node:perf_hooks";
import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { floodGate } from "../../src/proxy/flood-gate.js";

/** A gate on clocks and counters that move only when the test moves them. */
function setUp() {
  const clock = { time: 0, idleTime: 0 };
  vi.spyOn(performance, "now").mockImplementation(() => clock.time);
  vi.spyOn(performance, "nodeTiming", "get").mockReturnValue(clock);
  const counters = { recorded: 0, pending: 1, storeFailures: 0 };
  const gate = floodGate({ counters });
  onTestFinished(() => {
    counters.pending = 0;
    vi.restoreAllMocks();
  });
  return {
    counters,
    /** Lets time pass, and says whether input is then held for more than a turn of the event loop. */
    async holds(pending, { busy = 0, idle = 0 } = {}) {
      clock.time += busy + idle;
      clock.idleTime += idle;
      counters.pending = pending;
      const held = await Promise.race([gate(), setImmediate().then(() => setImmediate(true))]);
      return held === true;
    },
  };
}

test("a flood is held while the store works, however long we were busy with it", async () => {
  const { holds } = setUp();
  expect(await holds(19_999)).toBe(false);
  expect(await holds(20_000, { busy: 5000 })).toBe(true);
});

test("a silent store holds input for a moment, and again only when it is far behind and has not yet stalled", async () => {
  const { holds } = setUp();
  expect(await holds(20_000, { idle: 100 })).toBe(false);
  expect(await holds(60_000, { busy: 1000 })).toBe(true);
  expect(await holds(60_000, { idle: 900 })).toBe(false);
});

test.each(["stall", "failure"])("after a %s, input waits only if it makes the backlog grow", async (outage) => {
  const { holds, counters } = setUp();
  if (outage === "failure") counters.storeFailures++;
  expect(await holds(70_000, { idle: outage === "stall" ? 2000 : 0 })).toBe(false);
  counters.recorded += 2000;
  expect(await holds(68_000)).toBe(false);
  expect(await holds(71_000)).toBe(true);
  expect(await holds(100)).toBe(false);
  expect(await holds(20_000)).toBe(true);
});
