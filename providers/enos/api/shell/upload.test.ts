import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { describeWith } from "../../../../test/support/tools.js";
import { call, connectTo, eventually, run, settingsFor, sshdForTest } from "../../test/fixtures/api.js";
import { serveRelay } from "../../test/fixtures/relay.js";
import { isIsolated, Sshd } from "../../test/fixtures/sshd.js";
import { gatherFacts } from "../facts.js";
import { SshPool } from "../ssh/pool.js";
import type { Target } from "../target.js";
import { upload } from "./upload.js";

const put = (target, destination, content: string | Buffer = "text", more = {}) =>
  upload(
    target,
    { destination, size: Buffer.byteLength(content), chunks: [Buffer.from(content)], ...more },
    call,
  );
const modeOf = (path) => (fs.statSync(path).mode & 0o7777).toString(8);
const leftovers = ({ dir }) =>
  fs.readdirSync(dir, { recursive: true }).filter((name) => name.includes(".enos-"));

describeWith(["sshd", "ssh-keygen"], "uploads over SSH", () => {
  const pool = new SshPool();
  let sshd: Sshd;
  let target: Target;
  const inHome = (path) => join(sshd.home, path);
  beforeAll(async () => {
    sshd = await Sshd.start();
    target = await pool.target(settingsFor(sshd));
  });
  afterAll(() => {
    pool.close();
    return sshd.close();
  });

  it.each([0, 1, 5_000_000])("writes %i bytes exactly, as 644, and makes the folders", async (size) => {
    const content = randomBytes(size);
    await put(target, inHome(`new/${size}/file`), content);
    expect(fs.readFileSync(inHome(`new/${size}/file`)).equals(content)).toBe(true);
    expect(modeOf(inHome(`new/${size}/file`))).toBe("644");
    expect(leftovers(sshd)).toEqual([]);
  });

  it.each(["~/", "$HOME/", "${HOME}/"])(
    "takes %s for the home folder, and the rest as text",
    async (home) => {
      const name = `${home.length} it's "$USER" \`id\` $(id) *\\\n/-rf ~ \n`;
      await put(target, home + name);
      expect(fs.readFileSync(inHome(name), "utf8")).toBe("text");
    },
  );

  it.runIf(isIsolated)("takes a relative path from where the session starts", async () => {
    await put(target, "-dash");
    await put(target, "$HOMEWORK/file");
    expect(fs.readdirSync(sshd.home)).toEqual(expect.arrayContaining(["-dash", "$HOMEWORK"]));
  });

  it.each([
    ["0600", "600"],
    ["u+x,o-r", "740"],
  ])("applies the mode %s", async (mode, expected) => {
    await put(target, "~/mode", "text", { mode });
    expect(modeOf(inHome("mode"))).toBe(expected);
  });

  it.runIf(isIsolated)("sets the owner, and keeps a setuid mode", async () => {
    await put(await connectTo(sshd, { user: "root" }), "~/owned", "text", {
      owner: "sshd:4321",
      mode: "4750",
    });
    expect(fs.statSync(inHome("owned"))).toMatchObject({ uid: 61001, gid: 4321 });
    expect(modeOf(inHome("owned"))).toBe("4750");
  });

  it("keeps the old file and leaves nothing behind when a step fails", async () => {
    await put(target, "~/kept/file", "old");
    await expect(put(target, "~/kept/file", "new", { owner: "no-such-user" })).rejects.toThrow(
      "no-such-user",
    );
    await expect(put(target, "~/kept/deeper/file", "new", { mode: "banana" })).rejects.toThrow("banana");
    await expect(put(target, "~/kept")).rejects.toThrow("is a folder");
    await expect(put(target, "~absent/file")).rejects.toThrow("no such user as ~absent.");
    await expect(put(target, "~/kept/file", "new", { size: 4 })).rejects.toThrow("arrived incomplete");
    const big = Buffer.alloc(8_000_000);
    await expect(put(target, "~/kept/file", big, { stagingFolder: "~/absent" })).rejects.toThrow("absent");
    expect(fs.readdirSync(inHome("kept"))).toEqual(["file"]);
    expect(fs.readFileSync(inHome("kept/file"), "utf8")).toBe("old");
    expect(leftovers(sshd)).toEqual([]);
  });

  it("shows nothing of a file until it is whole, and drops it when the link is cut", async () => {
    const relay = await serveRelay(sshd.port);
    onTestFinished(relay.close);
    await put(target, "~/atomic", "old");
    async function* chunks() {
      yield Buffer.from("half");
      await eventually(() => expect(leftovers(sshd)).toHaveLength(2));
      expect(modeOf(join(sshd.dir, leftovers(sshd)[0]))).toBe("700");
      relay.cut();
    }
    const cut = upload(
      await connectTo(sshd, { port: relay.port }),
      { destination: "~/atomic", size: 8, chunks: chunks() },
      call,
    );
    await expect(cut).rejects.toThrow("no exit status arrived");
    await eventually(() => expect(leftovers(sshd)).toEqual([]));
    expect(fs.readFileSync(inHome("atomic"), "utf8")).toBe("old");
  });

  it("turns to sudo for a folder that the user cannot write", async () => {
    const host = await sshdForTest();
    await run(await connectTo(host), 'mkdir -m 555 "$HOME/etc"');
    await expect(put(await connectTo(host), "~/etc/app.conf")).rejects.toThrow("Permission denied");
    host.install("sudo", '[ "$1" = -n ] && shift && chmod 755 "$HOME/etc" && exec "$@"');
    await put(await connectTo(host), "~/etc/app.conf", "text", { mode: "640" });
    expect(modeOf(join(host.home, "etc/app.conf"))).toBe("640");
    expect(leftovers(host)).toEqual([]);
  });

  it("needs only a few basic tools, as do scripts and facts", async () => {
    const host = await sshdForTest({ path: "/nonexistent" });
    for (const name of ["cat", "chmod", "mkdir", "mv", "rm", "uname", "wc"]) {
      fs.symlinkSync([`/bin/${name}`, `/usr/bin/${name}`].find(fs.existsSync), join(host.bin, name));
    }
    const bare = await connectTo(host);
    await put(bare, "~/file", "bare", { mode: "600" });
    expect(await run(bare, 'cat "$HOME/file"')).toEqual({ stdout: "bare", stderr: "" });
    expect((await gatherFacts(bare, call)).platform).toBe(process.platform);
  });
});
