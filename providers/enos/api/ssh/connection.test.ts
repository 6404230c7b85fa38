import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { describeWith } from "../../../../test/support/tools.js";
import {
  call,
  connectTo,
  eventually,
  poolForTest,
  run,
  settingsFor,
  sshdForTest,
} from "../../test/fixtures/api.js";
import { serveRelay } from "../../test/fixtures/relay.js";
import { textSource } from "../file-source.js";
import { upload } from "../shell/upload.js";

async function behindRelay(timing?, settings = {}) {
  const sshd = await sshdForTest();
  const relay = await serveRelay(sshd.port);
  onTestFinished(relay.close);
  return { sshd, relay, target: await connectTo(sshd, { port: relay.port, ...settings }, timing) };
}

const untilReleased = 'until [ -e "$HOME/release" ] || [ ! -d "$HOME" ]; do sleep 0.05; done';

describeWith(["sshd", "ssh-keygen"], "a shared connection", () => {
  it.each([
    ["a default sshd", [], 100],
    ["MaxSessions 1", ["MaxSessions 1"], 12],
  ])("runs many scripts at once against %s, with one channel each", async (_name, config, count) => {
    const sshd = await sshdForTest({ config });
    const pool = poolForTest();
    const numbers = Array.from({ length: count }, (_, index) => String(index));
    const echo = async (text) => (await run(await pool.target(settingsFor(sshd)), `echo ${text}`)).stdout;
    expect(await Promise.all(numbers.map(echo))).toEqual(numbers);
    await eventually(() => expect(sshd.count("Starting session")).toBe(count));
    expect(sshd.count("Accepted publickey")).toBeLessThanOrEqual(Math.ceil(count / 10));
  });

  it.each([
    [10, 1],
    [11, 2],
    [25, 3],
  ])("runs %i scripts that wait for each other, on %i connections", async (count, connections) => {
    const sshd = await sshdForTest();
    const target = await connectTo(sshd);
    const script = `cd "$HOME"; : >"here$$"; until set -- here*; [ $# = ${count} ] || [ ! -d "$HOME" ]; do sleep 0.1; done; echo met`;
    const results = await Promise.all(Array.from({ length: count }, () => run(target, script)));
    expect(results.map(({ stdout }) => stdout)).toEqual(Array(count).fill("met"));
    expect(sshd.count("Accepted publickey")).toBe(connections);
  });

  it("takes turns on the first connection when the host refuses a second", async () => {
    const sshd = await sshdForTest();
    const target = await connectTo(sshd);
    await run(target, "true");
    sshd.authorize();
    const results = Promise.all(Array.from({ length: 12 }, () => run(target, `${untilReleased}; echo ran`)));
    await eventually(() => expect(sshd.count("Failed publickey")).toBe(1));
    writeFileSync(join(sshd.home, "release"), "");
    expect((await results).map(({ stdout }) => stdout)).toEqual(Array(12).fill("ran"));
    expect([sshd.count("Accepted publickey"), sshd.count("Failed publickey")]).toEqual([1, 1]);
  });

  it("says so when the server opens no session at all", { tags: ["slow"] }, async () => {
    const target = await connectTo(await sshdForTest({ config: ["MaxSessions 0"] }));
    await expect(run(target, "true")).rejects.toThrow("opened no session");
  });

  it("reports a cut link with the output so far, runs nothing twice, and lets the script finish", async () => {
    const { sshd, relay, target } = await behindRelay();
    const script = `echo run >>"$HOME/runs"; echo halfway; ${untilReleased}; echo done >>"$HOME/runs"`;
    await expect(run(target, [script, 'echo next >>"$HOME/runs"'], { onLine: relay.cut })).rejects.toThrow(
      /inline\[0\] .* no exit status arrived[\s\S]*stdout so far:\nhalfway/,
    );
    writeFileSync(join(sshd.home, "release"), "");
    await eventually(() => expect(readdirSync(sshd.tmp)).toEqual([]));
    expect(readFileSync(join(sshd.home, "runs"), "utf8")).toBe("run\ndone\n");
  });

  it("lets a quiet command outlast the keepalives, and ends it when the peer goes silent", async () => {
    const { relay, target } = await behindRelay({ keepalive: 600 });
    const script = `sleep 3; echo woke; ${untilReleased}`;
    await expect(run(target, script, { onLine: relay.silence })).rejects.toThrow(
      /no exit status arrived \(the host stopped answering keepalives\)[\s\S]*woke/,
    );
  });

  it("keeps a slow link on which keepalives queue behind an upload", { tags: ["slow"] }, async () => {
    const { sshd, relay, target } = await behindRelay({ keepalive: 600 });
    await run(target, "true");
    relay.throttle();
    const size = 2_000_000;
    await upload(target, { destination: "~/file", size, chunks: textSource("x".repeat(size))() }, call);
    expect(readFileSync(join(sshd.home, "file")).length).toBe(size);
  });

  it("notices when a host behind a bastion hangs up, and dials again", async () => {
    const { relay, target } = await behindRelay({}, { bastion: settingsFor(await sshdForTest()) });
    await expect(run(target, `echo up; ${untilReleased}`, { onLine: relay.cut })).rejects.toThrow(
      "no exit status arrived",
    );
    expect((await run(target, "echo back")).stdout).toBe("back");
  });

  it("gives up on a silent host while the bastion still holds data for it", { tags: ["slow"] }, async () => {
    const bastion = settingsFor(await sshdForTest());
    const { relay, target } = await behindRelay({ keepalive: 600 }, { bastion });
    const open = () => target.open("cat >/dev/null", () => {}, call);
    const sessions = await Promise.all(Array.from({ length: 8 }, open));
    relay.stall();
    for (const session of sessions) void session.write(Buffer.alloc(2_000_000));
    expect(await sessions[0].exit).toEqual({ lost: "the host stopped answering keepalives" });
  });

  it("carries on while the server changes keys", async () => {
    const sshd = await sshdForTest({ config: ["RekeyLimit 64K"] });
    const target = await connectTo(sshd);
    const size = 2_000_000;
    await upload(target, { destination: "~/file", size, chunks: textSource("x".repeat(size))() }, call);
    expect((await run(target, 'cat "$HOME/file"')).stdout.length).toBe(size);
  });

  it.each(["cut", "silence"])("dials again when an idle connection has met a %s", async (fault) => {
    const { sshd, relay, target } = await behindRelay({ keepalive: 600 });
    await run(target, "true");
    relay[fault]();
    expect((await run(target, "echo back")).stdout).toBe("back");
    await eventually(() => expect(sshd.count("Starting session")).toBe(2));
  });
});
