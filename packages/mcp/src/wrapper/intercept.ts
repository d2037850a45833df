/**
 * Calls `observe` before each call of a transport's handler, whoever sets that handler and whenever.
 *
 * An SDK reads the current handler and sets a new one that calls it, so one message may pass through several of our
 * hooks. Only the newest hook calls `observe`, so that the message is seen once.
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
    // Some transports queue messages until `onmessage` is set, so no hook is installed in place of a missing handler.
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
