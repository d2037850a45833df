import type { Reply, Request } from "../subject.js";

type Ask = (request: Request, limitMs: number) => Promise<Reply>;

/** What has been seen of one operation. */
interface History {
  /** Counts the failures since the last answer. A time-out counts for more than a crash, which is quick. */
  strikes: number;
  lastAnswered?: Request;
  abandoned?: Reply;
}

const STRIKES_ALLOWED = 20;
const TIME_OUT_STRIKES = 7;
const SHORTEST_LIMIT_MS = 1000;

/**
 * Limits the time that a broken implementation can waste, since a thousand time-outs would take hours. After two
 * time-outs, the limit shrinks to ten times the slowest answer. After many crashes in a row, a request that was answered
 * earlier is sent again, and if that fails too the operation is given up.
 */
export function withFailureBudget(ask: Ask, timeoutMs: number): (request: Request) => Promise<Reply> {
  const histories = new Map<string, History>();
  let timeOuts = 0;
  let slowestMs = 0;

  async function attempt(request: Request, history: History): Promise<Reply> {
    const limitMs = timeOuts < 2 ? timeoutMs : Math.min(timeoutMs, Math.max(SHORTEST_LIMIT_MS, 10 * slowestMs));
    const start = Date.now();
    const reply = await ask(request, limitMs);
    if ("answer" in reply) {
      slowestMs = Math.max(slowestMs, Date.now() - start);
      history.strikes = 0;
      history.lastAnswered = request;
    } else {
      if (reply.timedOut) timeOuts++;
      history.strikes += reply.timedOut ? TIME_OUT_STRIKES : 1;
    }
    return reply;
  }

  return async (request: Request): Promise<Reply> => {
    const history = histories.get(request.op) ?? { strikes: 0 };
    histories.set(request.op, history);
    if (history.abandoned) return history.abandoned;
    const reply = await attempt(request, history);
    if ("answer" in reply || history.strikes <= STRIKES_ALLOWED) return reply;
    if (history.lastAnswered && "answer" in (await attempt(history.lastAnswered, history))) return reply;
    history.abandoned = {
      crash: `Not tried, since it keeps failing to answer ${request.op}. The last time: ${reply.crash}`,
    };
    return reply;
  };
}

/** What `promise` gives, or `undefined` if that takes too long. */
export async function within<T>(limitMs: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise<undefined>((resolve) => {
    // One more turn of the loop, so that output which came while this process was stalled still counts.
    timer = setTimeout(() => setImmediate(resolve, undefined), limitMs);
  });
  try {
    return await Promise.race([promise, timeUp]);
  } finally {
    clearTimeout(timer);
  }
}

export function describeTimeOut(limitMs: number): string {
  return `It timed out, with no answer in ${limitMs / 1000} s.`;
}
