import { expect, it } from "vitest";
import { namesOf } from "../src/extension/names.js";
import { typesModule } from "../src/extension/types.js";

it("makes a writer give the fields that another requires, and leaves the stored type plain", async () => {
  const entry = {
    description: "Linked.",
    dependentRequired: { "source-uri": ["signed"] },
    properties: {
      "source-uri": { type: "string", format: "uri", description: "Where." },
      signed: { type: ["boolean", "null"], description: "Whether." },
    },
  };
  const [stored, input] = (await typesModule(entry, namesOf("linked"))).split("export type LinkedInput");
  expect(input).toContain('} & ({ "source-uri"?: undefined } | { signed: boolean | null })');
  expect(stored).not.toContain("&");
});
