import type { Store } from "@audit-record/recorder";

/** A store that is made on first use, so that failing to make it is reported and retried like any other failure. */
export function lazyStore(make: () => Promise<Store>): Store {
  let store: Store | undefined;
  async function made(): Promise<Store> {
    store ??= await make();
    return store;
  }
  return {
    open: async () => (await made()).open(),
    append: async (batch) => (await made()).append(batch),
    close: async () => store?.close(),
  };
}
