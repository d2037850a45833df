import { notice } from "../code/banner.js";
import { jsonFile } from "../code/literal.js";
import { namesOf } from "../extension/names.js";
import type { Output, Registry } from "../output.js";
import { wholeRecordSchema } from "../whole-record.js";

/** For other languages: a JSON Schema of a whole record, and an index of the registry. */
export const portableFiles: Output<Registry> = {
  owns: ["registry/generated"],
  files({ schema, extensions }) {
    const $comment = notice("registry/");
    const index = extensions.map(({ type, entry }) => {
      const { status, reference, eventTypes } = entry["x-registration"];
      return {
        type,
        title: entry.title,
        description: entry.description,
        status,
        reference,
        entry: `../extensions/${type}.json`,
        package: namesOf(type).packageName,
        eventTypes: Object.keys(eventTypes),
      };
    });
    return {
      "registry/generated/record.schema.json": jsonFile({
        $comment,
        ...wholeRecordSchema(schema("record"), extensions),
      }),
      "registry/generated/index.json": jsonFile({
        $comment,
        version: 1,
        schema: "record.schema.json",
        extensions: index,
      }),
    };
  },
};
