/**
 * Has `observe` see every call of a transport's handler, whoever sets that handler and when.
 *
 * An SDK reads the handler that is there, and sets a new one that calls it. Both are hooked, so only the hook that is
 * installed observes; else a message would be seen twice.
 */
export function interceptHandler<Args extends unknown[]>(
  transport: object,
  key: "onmessage" | "onclose",
  observe: (...args: Args) => void,
): void {
  type Handler = (...args: Args) => unknown;
  // Some transports keep their handlers on an inner transport, behind accessors.
  const setInner = findDescriptor(transport, key)?.set;
  let installed: Handler | undefined;

  function install(handler: Handler | undefined): void {
    function hook(this: unknown, ...args: Args): unknown {
      if (installed === hook) observe(...args);
      return handler?.apply(this, args);
    }
    // A transport may hold messages back while nobody listens.
    installed = handler || key === "onclose" ? hook : undefined;
    setInner?.call(transport, installed);
  }

  install(Reflect.get(transport, key));
  Object.defineProperty(transport, key, { configurable: true, enumerable: true, get: () => installed, set: install });
}

function findDescriptor(object: object | null, key: string): PropertyDescriptor | undefined {
  if (object === null) return undefined;
  return Object.getOwnPropertyDescriptor(object, key) ?? findDescriptor(Object.getPrototypeOf(object), key);
}
