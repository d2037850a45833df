// Loaded before server-everything, which would listen on every interface and cannot report a free port.
import { Server } from "node:net";

const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => console.error(`serving on port ${this.address().port}`));
};
