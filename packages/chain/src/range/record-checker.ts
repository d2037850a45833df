import { MAX_STRING_LENGTH } from "@audit-record/core/internal";
import { type CheckedRecord, checkRecord, type RecordContext, type RecordSettings } from "./check-record.js";
import { layoutOf } from "./shapes/layout.js";
import { respell } from "./shapes/respell.js";
import { Shape } from "./shapes/shape.js";

const MAX_SHAPES = 128;
// Preparing a shape costs as much as checking dozens of records, which a short trail never earns back.
const RECORDS_BEFORE_LEARNING = 32;

/** Checks records by the shapes seen so far, which can only say "fine", and otherwise by the general path. */
export class RecordChecker {
  /** A shape moves forward one place each time it matches, so that the common ones are tried first. */
  private readonly shapes: Shape[] = [];
  /** A line's length is a good guess at its shape. */
  private readonly lastShapeOfLength: (Shape | undefined)[] = new Array(MAX_STRING_LENGTH + 1).fill(undefined);
  private generalChecks = 0;
  private lastDigest: string | null = null;

  constructor(private readonly settings: RecordSettings) {}

  check(text: string, context?: RecordContext): CheckedRecord {
    return this.checkByShape(text) ?? this.checkAndLearn(text, context);
  }

  /** Runs only the fast path, and gives undefined where that has any doubt. */
  checkByShape(text: string): CheckedRecord | undefined {
    const plain = this.shapes.length === 0 ? undefined : prepare(text);
    if (plain === undefined) return undefined;
    const guess = this.lastShapeOfLength[plain.length];
    const guessed = guess?.pattern.exec(plain);
    if (guessed) return this.accept(guess as Shape, guessed);
    for (const [index, shape] of this.shapes.entries()) {
      const match = shape === guess ? null : shape.pattern.exec(plain);
      if (match === null) continue;
      this.lastShapeOfLength[plain.length] = shape;
      if (index > 0) this.shapes.splice(index - 1, 2, shape, this.shapes[index - 1] as Shape);
      return this.accept(shape, match);
    }
    return undefined;
  }

  private accept(shape: Shape, match: RegExpExecArray): CheckedRecord | undefined {
    const checked = shape.accept(match, this.lastDigest);
    this.lastDigest = checked?.hash ?? null;
    return checked;
  }

  private checkAndLearn(text: string, context: RecordContext | undefined): CheckedRecord {
    const checked = checkRecord(text, this.settings, context);
    const worthLearning = ++this.generalChecks > RECORDS_BEFORE_LEARNING && this.shapes.length < MAX_SHAPES;
    const plain = worthLearning && checked.findings.length === 0 ? prepare(text) : undefined;
    if (plain !== undefined) this.shapes.push(new Shape(layoutOf(plain), checked.canonical as string, this.settings));
    return checked;
  }
}

// No value in a short text can pass the length cap, so shapes need not count.
function prepare(text: string): string | undefined {
  return text.length > MAX_STRING_LENGTH ? undefined : respell(text);
}
