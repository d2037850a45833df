import { banner } from "../code/banner.js";
import { compileTypes } from "../code/types.js";
import { compileValidator } from "../code/validator.js";
import type { Files, Output, Schemas } from "../output.js";

const DIRECTORY = "packages/conformance/src/generated";
const VALIDATORS = {
  vector: "validateVectorFile",
  "adapter-request": "validateRequest",
  "adapter-hello": "validateHello",
  "adapter-answer": "validateAnswer",
};

/** The types and validators of vectors and adapter messages. */
export const harnessCode: Output<Schemas> = {
  owns: [DIRECTORY],
  async files({ schema }): Promise<Files> {
    const files: Files = {};
    for (const [file, name] of Object.entries(VALIDATORS)) {
      const header = banner(`registry/core/${file}.schema.json`);
      files[`${DIRECTORY}/${file}.ts`] = header + (await compileTypes(schema(file)));
      files[`${DIRECTORY}/validate-${file}.ts`] = header + compileValidator(schema(file), { name, allErrors: false });
    }
    return files;
  },
};
