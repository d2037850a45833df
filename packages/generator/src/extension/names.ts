/** What an extension is called, wherever it is generated. */
export interface Names {
  /** Its entry, from the repository's root. */
  source: string;
  directory: string;
  packageName: string;
  /** The exported `Extension`. */
  value: string;
  /** The type of its data. The guard, the reader and the input's type are named after it. */
  data: string;
}

// What JavaScript forbids as a constant's name, and the globals that the package's index and README use.
const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof undefined var void while with yield partial console`.split(/\s+/),
);

/** The names for a type id: `rate-limit` gives `rateLimit` and `RateLimit`. */
export function namesOf(type: string): Names {
  const camel = type.replace(/-(.)/g, (_, first: string) => first.toUpperCase());
  const value = RESERVED.has(camel) ? `${camel}Extension` : camel;
  return {
    source: `registry/extensions/${type}.json`,
    directory: `packages/ext-${type}`,
    packageName: `@audit-record/ext-${type}`,
    value,
    data: value.charAt(0).toUpperCase() + value.slice(1),
  };
}
