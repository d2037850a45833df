import { MAX_STRING_LENGTH } from "@audit-record/core/internal";
import { type CheckedRecord, checkRecord, type RecordSettings } from "./check-record.js";
import { Shape } from "./shape.js";

const MAX_SHAPES = 128;
// Preparing a shape costs as much as checking dozens of records, which a short trail never earns back.
const RECORDS_BEFORE_LEARNING = 32;

/** Checks records by the shapes seen so far, which can only say "fine", and otherwise by the general path. */
export class RecordChecker {
  private readonly shapes: Shape[] = [];
  /** A line's length is a good guess at its shape. */
  private readonly lastShapeOfLength: (Shape | undefined)[] = new Array(MAX_STRING_LENGTH + 1).fill(undefined);
  private generalChecks = 0;

  constructor(private readonly settings: RecordSettings) {}

  check(text: string): CheckedRecord {
    // No value in a shorter text can pass the length cap, so shapes need not count.
    if (text.length > MAX_STRING_LENGTH) return checkRecord(text, this.settings);
    return this.checkByShape(text) ?? this.checkAndLearn(text);
  }

  /** The fast path alone. */
  checkByShape(text: string): CheckedRecord | undefined {
    const guess = this.lastShapeOfLength[text.length];
    const guessed = guess?.pattern.exec(text);
    if (guessed) return guess?.accept(guessed);
    for (const shape of this.shapes) {
      const match = shape === guess ? null : shape.pattern.exec(text);
      if (match === null) continue;
      this.lastShapeOfLength[text.length] = shape;
      return shape.accept(match);
    }
    return undefined;
  }

  private checkAndLearn(text: string): CheckedRecord {
    const checked = checkRecord(text, this.settings);
    const worthLearning = ++this.generalChecks > RECORDS_BEFORE_LEARNING && this.shapes.length < MAX_SHAPES;
    if (worthLearning && checked.findings.length === 0) {
      this.shapes.push(new Shape(text, checked.canonical as string, this.settings));
    }
    return checked;
  }
}
