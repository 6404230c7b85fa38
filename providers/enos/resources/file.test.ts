import * as fs from "node:fs";
import { join } from "node:path";
import { harness } from "terrasmith/testing";
import { describe, expect, it } from "vitest";
import { describeEachCli, describeSlowWith, describeWith } from "../../../test/support/tools.js";
import plugin from "../index.js";
import { sshdForTest } from "../test/fixtures/api.js";
import { providerBlock, workspaceForTest } from "../test/fixtures/harness.js";
import { isIsolated } from "../test/fixtures/sshd.js";
import { file } from "./file.js";

describeEachCli("enos_file", (cli) => {
  it("writes content that is unknown at plan, at create and at update, and leaves the file on destroy", {
    tags: ["slow"],
  }, async () => {
    const sshd = await sshdForTest();
    const tf = await workspaceForTest(cli);
    const hcl = (text: string) => `${providerBlock({ ssh: sshd.transport })}
      resource "enos_local_exec" "render" { inline = ["echo ${text}"] }
      resource "enos_file" "note" {
        content     = enos_local_exec.render.stdout
        destination = "~/my notes/note"
      }`;
    await tf.apply(hcl("first"));
    expect(await tf.apply(hcl("second"))).toMatchObject({ "enos_file.note": "update" });
    await tf.destroy();
    expect(fs.readFileSync(join(sshd.home, "my notes/note"), "utf8")).toBe("second\n");
  });
});

describeSlowWith(["terraform", "sshd"], "a large enos_file", (cli) => {
  it.runIf(process.platform === "linux")("sends 1 GB in under 200 MB of memory", async () => {
    const sshd = await sshdForTest();
    const tf = await workspaceForTest(cli);
    fs.writeFileSync(join(tf.dir, "big"), "");
    fs.truncateSync(join(tf.dir, "big"), 1e9);
    await tf.write(`${providerBlock({ ssh: sshd.transport })}
      resource "enos_file" "big" {
        source      = "big"
        destination = "~/big"
      }
      resource "enos_local_exec" "peak" {
        depends_on = [enos_file.big]
        inline     = ["awk '/VmHWM/ { print $2 }' /proc/$PPID/status"]
      }`);
    expect(await tf.run(["apply", "-auto-approve"])).toMatchObject({ code: 0 });
    expect(fs.statSync(join(sshd.home, "big")).size).toBe(1e9);
    const kibibytes = Number((await tf.state("enos_local_exec.peak")).stdout);
    expect(kibibytes * 1024).toSatisfy((bytes) => bytes > 20e6 && bytes < 200e6);
  });
});

describeWith(["sshd"], "enos_file", () => {
  it("acts on a new source, destination, mode or owner, and on nothing else", async () => {
    const sshd = await sshdForTest();
    const ssh = { ...sshd.transport, ...(isIsolated && { user: "root" }) };
    const resource = harness(plugin, { config: { transport: { ssh } } }).resource(file);
    const source = join(sshd.dir, "source");
    const placed = join(sshd.home, "b");
    let config = { source, destination: "~/a" };
    const edit = async (change) => {
      config = { ...config, ...change };
      expect((await resource.apply(config)).action).toBe("update");
      return fs.statSync(placed);
    };
    fs.writeFileSync(source, "");
    expect((await resource.apply(config)).state).toMatchObject({
      id: "static",
      sum: "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    });

    expect((await edit({ destination: "$HOME/b" })).size).toBe(0);
    fs.writeFileSync(source, "as saved\r\n");
    expect((await edit({})).size).toBe(10);
    expect((await edit({ chmod: "0600" })).mode & 0o777).toBe(0o600);
    const gid = isIsolated ? 4321 : process.getgroups().at(-1);
    const owned = await edit({ chown: `:${gid}` });
    expect([owned.gid, owned.mode & 0o777]).toEqual([gid, 0o600]);

    const same = {
      source: undefined,
      content: "as saved\r\n",
      tmp_dir: sshd.tmp,
      transport: { ssh: { port: 22 } },
    };
    expect((await edit(same)).mtimeMs).toBe(owned.mtimeMs);
    expect((await edit({ content: "through tmp_dir" })).size).toBe(15);
    expect(fs.readdirSync(sshd.tmp)).toEqual([]);
  });

  it("drops the line end that a command's output or file() leaves on a destination", async () => {
    const sshd = await sshdForTest();
    const resource = harness(plugin, { config: { transport: { ssh: sshd.transport } } }).resource(file);
    for (const destination of ["~/a\n", "~/b\nc\r\n"]) await resource.apply({ content: "text", destination });
    expect(fs.readdirSync(sshd.home)).toEqual(["a", "b\nc"]);
  });
});

describe("enos_file", () => {
  it.each([
    [{ content: undefined }, "exactly one of source and content"],
    [{ source: "a" }, "exactly one of source and content"],
    [{ content: undefined, source: "absent" }, /ENOENT.*source/s],
    [{ content: undefined, source: "." }, /EISDIR.*source/s],
    [{ destination: "/etc/" }, "the path of a file"],
    [{ destination: "~" }, "the path of a file"],
    [{ destination: "~\n" }, "the path of a file"],
    [{ destination: "/etc/\r\n" }, "the path of a file"],
    [{ destination: "/new/.." }, "the path of a file"],
    [{ destination: "" }, "the path of a file"],
    [{ chmod: "rw-r--r--" }, 'such as "0640"'],
    [{ chmod: "0999" }, 'such as "0640"'],
    [{ chown: "root app" }, '"user:group"'],
  ])("refuses %j at plan", async (change, message) => {
    const config = { content: "text", destination: "/file", ...change };
    await expect(harness(plugin).resource(file).plan(config)).rejects.toThrow(message);
  });
});
