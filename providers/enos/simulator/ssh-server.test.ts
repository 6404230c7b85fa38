import { generateKeyPairSync } from "node:crypto";
import ssh2 from "ssh2";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { SshPool } from "../api/ssh/pool.js";
import type { Target } from "../api/target.js";
import { behavesAsATarget } from "../test/fixtures/target-suite.js";
import { Machine } from "./machine.js";
import { type SshServer, serveSsh } from "./ssh-server.js";

describe("the embedded SSH server", () => {
  const machine = new Machine();
  const pool = new SshPool();
  let server: SshServer;
  let target: Target;
  beforeAll(async () => {
    server = await serveSsh(machine);
    const { port, user, privateKey: text } = server;
    const key = { setting: "private_key", text };
    target = await pool.target({
      host: "127.0.0.1",
      port,
      user,
      key,
      pinSetting: "host_key",
      connectTimeout: 0,
    });
  });
  afterAll(async () => {
    pool.close();
    await server.close();
    await machine.close();
  });

  behavesAsATarget(() => ({ target, home: machine.home }), expect.any(String));

  it("admits nothing but its own key, signed, for its own user", async () => {
    const logIn = (method) =>
      new Promise((resolve) => {
        const client = new ssh2.Client();
        client.on("ready", () => resolve("admitted", client.end())).on("error", () => resolve("refused"));
        const username = server.user;
        client.connect({
          host: "127.0.0.1",
          port: server.port,
          username,
          authHandler: [{ username, ...method }],
        });
      });
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    const other = ssh2.utils.parseKey(privateKey.export({ type: "sec1", format: "pem" }));
    const missigned = Object.assign(ssh2.utils.parseKey(server.privateKey), { sign: other.sign.bind(other) });

    expect(await logIn({ type: "publickey", key: server.privateKey })).toBe("admitted");
    expect(await logIn({ type: "publickey", key: server.privateKey, username: "root" })).toBe("refused");
    expect(await logIn({ type: "publickey", key: other })).toBe("refused");
    expect(await logIn({ type: "publickey", key: missigned })).toBe("refused");
    expect(await logIn({ type: "password", password: "" })).toBe("refused");
    expect(await logIn({ type: "none" })).toBe("refused");
  });
});
