// Without `noUncheckedIndexedAccess`, the first release lets a program read an extension that it knows to be there.
import { verifyChain } from "@audit-record/chain";
import { allExtensions } from "@audit-record/extensions";

verifyChain([], {
  extensions: allExtensions,
  onRecord: ({ value }) => value?.extensions["caller-governance"].purpose_declared,
});
