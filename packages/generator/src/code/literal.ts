/** A JSON value as a JavaScript expression with the same meaning. */
export function literal(value: unknown): string {
  return (
    JSON.stringify(value, null, 2)
      // In an object literal this one key would set the prototype, unless it is computed.
      .replace(/^( *)"__proto__":/gm, '$1["__proto__"]:')
  );
}

/** A JSON value as the text of a file. */
export function jsonFile(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
