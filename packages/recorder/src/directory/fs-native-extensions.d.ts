declare module "fs-native-extensions" {
  const locks: {
    /** Locks the whole file if nobody else has, until the descriptor is closed. */
    tryLock(fd: number, options: { shared: boolean }): boolean;
  };
  export default locks;
}
