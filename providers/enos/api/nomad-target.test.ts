import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { serveConnectProxy } from "../../shared/simulator/connect-proxy.js";
import { serveHttp } from "../../shared/simulator/http-server.js";
import { Machine } from "../simulator/machine.js";
import { type NomadServer, serveNomad } from "../simulator/nomad.js";
import { serveUpgrades } from "../simulator/upgrades.js";
import { call, eventually, run } from "../test/fixtures/api.js";
import { behavesAsATarget } from "../test/fixtures/target-suite.js";
import { NomadTarget } from "./nomad-target.js";

describe("exec in a Nomad task", () => {
  const machine = new Machine();
  let nomad: NomadServer;
  beforeAll(async () => {
    nomad = await serveNomad(machine);
  });
  afterAll(async () => {
    await nomad.close();
    await machine.close();
  });
  const taskAt = (settings = {}) => {
    const { url: address, token, allocation, task } = nomad;
    return new NomadTarget({ address, token, allocation, task, tls: {}, ...settings });
  };

  behavesAsATarget(() => ({ target: taskAt(), home: machine.home }), "nomad");

  describe("on the docker driver", () => {
    const target = () => taskAt({ allocation: "54e0" });
    behavesAsATarget(() => ({ target: target(), home: machine.home }), "nomad");

    it.each(["stdout", "stderr"])("gets all of a long %s", { tags: ["slow"] }, async (stream) => {
      const script = `head -c 2000000 /dev/zero >&${stream === "stdout" ? 1 : 2}`;
      expect((await run(target(), script))[stream].length).toBe(2_000_000);
    });

    it("sends no input after its end, which would cost the exit status", async () => {
      const session = await target().open("cat; sleep 1; exit 3", () => {}, call);
      session.endInput();
      await session.write(Buffer.from("late"));
      expect(await session.exit).toEqual({ code: 3 });
    });
  });

  it("runs a script that is larger than a driver's largest message", { tags: ["slow"] }, async () => {
    expect((await run(taskAt(), `# ${"é".repeat(430_000)}\necho ran`)).stdout).toBe("ran");
  });

  it("says that nothing ran when the token may not run commands", async () => {
    await expect(run(taskAt({ token: nomad.readerToken }), "true")).rejects.toThrow(
      /^No shell started on task server .*: Permission denied\. .*alloc-node-exec/,
    );
  });

  it.each(["5456", "5456B", "5456bd7a-9", "54e0"])(
    "finds the allocation that starts with %s",
    async (allocation) => {
      expect((await run(taskAt({ allocation, address: `${nomad.url}/` }), "echo in")).stdout).toBe("in");
    },
  );

  it.each([
    [{ allocation: "54" }, '2 allocations start with "54". Give more of the ID.'],
    [{ allocation: "ff" }, '0 allocations start with "ff"'],
    [{ token: "wrong" }, "403: Permission denied. Check secret_id"],
    [{ task: "a&b" }, /^No shell started .*: task not found/],
  ])("explains %j", async (settings, message) => {
    await expect(run(taskAt(settings), "true")).rejects.toThrow(message);
  });

  it("goes through the proxy in HTTP_PROXY", async () => {
    const proxy = await serveConnectProxy();
    vi.stubEnv("HTTP_PROXY", proxy.url);
    onTestFinished(() => vi.unstubAllEnvs() && proxy.close());
    const address = `http://proxied.localhost:${nomad.port}`;
    expect((await run(taskAt({ address }), "echo through")).stdout).toBe("through");
    // The look-up is plain HTTP, which a proxy forwards, and the WebSocket needs a tunnel.
    expect([proxy.forwarded, proxy.tunnels]).toEqual(Array(2).fill([`proxied.localhost:${nomad.port}`]));
  });

  async function impostor(upgrade) {
    const server = await serveHttp({ handle: () => ({ json: [{ ID: nomad.allocation }] }) });
    onTestFinished(server.close);
    serveUpgrades(server, upgrade);
    return taskAt({ address: server.url });
  }

  it("does not take its token along a redirect", async () => {
    const target = await impostor(({ path }) => ({ status: 307, headers: { location: nomad.url + path } }));
    const before = nomad.faults.requests.length;
    await expect(run(target, "true")).rejects.toThrow("which is not followed");
    expect(nomad.faults.requests).toHaveLength(before);
  });

  it("ends the input of a session that it gives up on, which the agent would leave open", async () => {
    const messages: string[] = [];
    const target = await impostor(() => (socket) => socket.on("message", (data) => messages.push(`${data}`)));
    (await target.open("cat", () => {}, call)).close();
    await eventually(() => expect(messages).toEqual(['{"stdin":{"close":true}}']));
  });

  it("refuses a message over the limit", async () => {
    const target = await impostor(() => (socket) => socket.send(Buffer.alloc(17 * 1024 * 1024)));
    await expect(run(target, "true")).rejects.toThrow("Max payload size exceeded");
  });

  it("fetches the task's log", async () => {
    expect([...(await taskAt().logs(call)).keys()]).toEqual(["default_demo.web[0]_server.log"]);
  });
});
