/** A value of a format and whether it is valid. `catches` reads on from "Accepts" or "Refuses", whichever is wrong. */
export type Sample = readonly [id: string, rule: string, valid: boolean, value: string, catches: string];
