import { Socket } from "node:net";
import type { Duplex } from "node:stream";
import type { Client } from "ssh2";
import { watchSilence } from "../silence.js";

/**
 * Ends a connection whose peer has hung up, or has sent nothing for four intervals. ssh2's own count accepts only
 * replies to keepalives, which on a slow link wait behind megabytes of an upload.
 */
export function watchLiveness(client: Client, socket: Duplex, interval: number): void {
  const drop = (): void => {
    socket.destroy();
    // A bastion closes a tunnel only once it has delivered all that it holds, and ssh2 waits for that.
    if (!(socket instanceof Socket)) socket.emit("close");
  };
  // A bastion passes a hang-up on as a half close, at which ssh2 stops its timers and tells no command.
  socket.once("end", drop);

  client.once("ready", () => {
    const { heard, stop } = watchSilence(interval, () => {
      client.emit("error", new Error("the host stopped answering keepalives"));
      drop();
    });
    socket.on("data", heard);
    client.once("close", stop);
  });
}
