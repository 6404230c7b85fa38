import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { harness } from "terrasmith/testing";
import { afterEach, describe, expect, it, vi } from "vitest";
import { describeSlowWith } from "../../../test/support/tools.js";
import plugin from "../index.js";
import { eventually } from "../test/fixtures/api.js";
import { scratchFolder, workspaceForTest } from "../test/fixtures/harness.js";
import { localExec } from "./local-exec.js";

const exec = () => harness(plugin).resource(localExec);
const stdoutOf = async (config) => (await exec().apply(config)).state.stdout;
const isLinux = process.platform === "linux";

/** Starts four children that ignore SIGTERM: plain, orphaned, in another group and in another session. */
function family(folder: string): string {
  const child = `sh -c 'trap "" TERM; echo $$ >>pids; while [ -d ${folder} ]; do sleep 0.2; done'`;
  const children = `${child} & (${child} &); (timeout 600 ${child} &); setsid ${child} &`;
  return `cd ${folder}; echo $$ >pids; ${children} until [ $(wc -l <pids) = 5 ]; do sleep 0.1; done`;
}

/** Those of the script and its children that still run. */
function survivors(folder: string): string[] {
  const pids = readFileSync(join(folder, "pids"), "utf8").trim().split("\n");
  return pids.filter((pid) => existsSync(`/proc/${pid}/cwd`));
}
afterEach(() => vi.unstubAllEnvs());

describe("enos_local_exec", () => {
  it("runs bash in the working folder whatever the shebang, and keeps the output raw", async () => {
    const inline = ["#!/bin/false\n[[ -n $BASH ]] && pwd -P", "printf a; echo b >&2", "cat; echo c"];
    expect((await exec().apply({ inline })).state).toMatchObject({
      id: "static",
      stdout: `${process.cwd()}\nac\n`,
      stderr: "b\n",
    });
  });

  it("lets a script open /dev/stdout and /dev/stderr", async () => {
    const inline = ["set -e; echo a >/dev/stdout; echo b >/dev/stderr; echo c | tee /dev/stderr"];
    expect((await exec().apply({ inline })).state).toMatchObject({ stdout: "a\nc\n", stderr: "b\nc\n" });
  });

  it("waits for neither its own plumbing nor a daemon that let go of the output", async () => {
    const daemon = `while [ -d ${scratchFolder()} ]; do sleep 0.1; done >/dev/null 2>&1 &`;
    expect(await stdoutOf({ inline: [`wait; ${daemon} echo started`] })).toBe("started\n");
  });

  it("lets a script start itself again", async () => {
    expect(await stdoutOf({ content: '[ $# = 1 ] || exec "$0" again; echo "$1"' })).toBe("again\n");
  });

  it.each([
    ["Windows line ends", "X=1\r\nprintf %s $X\r\n", "1"],
    ["no last line end", "X='1' # it's one\r\nprintf %s $X", "1"],
    ["a line added on Unix", "X=1\r\nY=2\r\nprintf %s $X$Y\n", "12"],
    ["a string over two Windows lines", "printf %s 'a\r\nb'\r\n", "a\nb"],
    ["CR alone", "#!/bin/sh\rprintf ran\r", "ran"],
    ["a quoted CRLF", "printf 'a\\r\\nb' | tr -d '\r\n'", "ab"],
    ["a quoted CRLF among Unix lines", 'X=PING\nprintf "$X\r\n"\n', "PING\r\n"],
  ])("reads a script with %s", async (_name, content, stdout) => {
    expect(await stdoutOf({ content })).toBe(stdout);
  });

  it("inherits variables unless told not to, with or without its own", async () => {
    vi.stubEnv("OUTER", "outer");
    const inline = ['printf %s "$OUTER/$INNER"'];
    const environment = { INNER: "it's $x", UNSET: null };
    expect(await stdoutOf({ inline, environment })).toBe("outer/it's $x");
    expect(
      await stdoutOf({
        inline,
        environment: { ...environment, PATH: "/absent" },
        inherit_environment: false,
      }),
    ).toBe("/it's $x");
    expect(await stdoutOf({ inline, inherit_environment: false })).toBe("/");
  });

  it("runs again for a new variable, but not for inherit_environment, and keeps its state on a failure", async () => {
    const resource = exec();
    const inline = ['echo $$; [ -z "$FAIL" ]'];
    const { state } = await resource.apply({ inline });
    expect((await resource.apply({ inline, inherit_environment: true })).state.stdout).toBe(state.stdout);
    await expect(resource.apply({ inline, environment: { FAIL: "please" } })).rejects.toThrow(
      "exited with status 1",
    );
    expect(resource.state.sum).toBe(state.sum);
    expect((await resource.apply({ inline, environment: { OTHER: "value" } })).state.stdout).not.toBe(
      state.stdout,
    );
  });

  it("keeps its script private, and removes it after a failure", async () => {
    const folder = scratchFolder();
    vi.stubEnv("TMPDIR", folder);
    await expect(exec().apply({ content: 'ls -ld "$0" "${0%/*}"; exit 1' })).rejects.toThrow(
      /drwx------.*-rwx------/s,
    );
    expect(readdirSync(folder)).toEqual([]);
  });

  it.runIf(isLinux).concurrent.for(["SIGKILL", "SIGHUP"])(
    "ends a script and all its children, and leaves no file, when the provider gets %s",
    async (name, { expect, onTestFinished }) => {
      const folder = mkdtempSync(join(tmpdir(), "enos-test-"));
      onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
      const script = `${family(folder)}; [ -f "$0" ] && kill -s ${name} $PPID; wait`;
      const program = `
        const { localRunner } = await import(${JSON.stringify(new URL("../api/local-runner.ts", import.meta.url))});
        const script = Buffer.from(${JSON.stringify(script)});
        await localRunner(process.env).launch({ script, listener() {}, onEnd() {}, signal: new AbortController().signal });`;
      const provider = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", program], {
        env: { ...process.env, TMPDIR: folder },
        stdio: "ignore",
      });
      expect(await once(provider, "exit")).toEqual([null, name]);
      await eventually(() => expect(survivors(folder)).toEqual([]));
      await eventually(() => expect(readdirSync(folder).filter((file) => /^enos-/.test(file))).toEqual([]));
    },
  );

  it.runIf(isLinux)("ends them on an interrupt too", async () => {
    const folder = scratchFolder();
    const h = harness(plugin);
    const apply = h.resource(localExec).apply({ content: `${family(folder)}; echo all up; wait` });
    await eventually(() => expect(h.logs.join()).toContain("all up"));
    expect(survivors(folder)).toHaveLength(5);
    h.interrupt();
    await expect(apply).rejects.toThrow("content was stopped");
    await eventually(() => expect(survivors(folder)).toEqual([]));
  });

  it.runIf(isLinux)("leaves a daemon running after a script that ended by itself", async () => {
    const folder = scratchFolder();
    const daemon = `until [ -e ask ] || [ ! -d ${folder} ]; do sleep 0.1; done; touch answer`;
    await exec().apply({ inline: [`cd ${folder}; { ${daemon}; } >/dev/null 2>&1 &`] });
    writeFileSync(join(folder, "ask"), "");
    await eventually(() => expect(readdirSync(folder)).toContain("answer"));
  });

  it("runs the file in BASH_ENV once, with nothing to read", async () => {
    const file = join(scratchFolder(), "start-up");
    writeFileSync(file, 'read -r answer; echo "started[$answer]"');
    expect(await stdoutOf({ inline: ["echo ran"], environment: { BASH_ENV: file } })).toBe(
      "started[]\nran\n",
    );
  });

  it.runIf(isLinux)("takes the largest variable that fits, and refuses more at plan by name", async () => {
    const inline = ["printenv BIG | wc -c"];
    const fits = "x".repeat(128 * 1024 - "BIG=\0".length);
    expect(Number(await stdoutOf({ inline, environment: { BIG: fits, ALSO: "é" } }))).toBe(fits.length + 1);
    await expect(
      exec().plan({ inline, environment: { A: "a", BIG: "é".repeat(1_500_000) } }),
    ).rejects.toThrow(/too large.*BIG, takes 3000005 bytes.*131072 for one/s);
    const many = Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`V${at}`, "x".repeat(100_000)]));
    await expect(exec().plan({ inline, environment: many })).rejects.toThrow("2 MiB for all");
  });

  it("signals the script's children on an interrupt", async () => {
    const folder = scratchFolder();
    const h = harness(plugin);
    const child = `trap 'echo tidying; touch signalled; exit' TERM; touch up; while [ -e up ]; do sleep 0.1; done`;
    const apply = h
      .resource(localExec)
      .apply({ inline: [`cd ${folder}; (${child}) & wait`] })
      .catch((error) => error);
    await eventually(() => expect(existsSync(join(folder, "up"))).toBe(true));
    await h.interrupt();
    expect((await apply).message).toContain("inline[0] was stopped");
    await eventually(() => expect(existsSync(join(folder, "signalled"))).toBe(true));
  });

  it("counts all its commands against the output limit", async () => {
    const nineMiB = "head -c 9437184 /dev/zero | tr '\\0' x";
    await expect(exec().apply({ inline: [nineMiB, nineMiB] })).rejects.toThrow(
      /inline\[1\] was stopped.*16 MiB/,
    );
  });
});

describeSlowWith(["terraform"], "enos_local_exec under Terraform", (cli) => {
  it.runIf(isLinux).each(["KILL", "HUP"])("leaves no script for the next apply after SIG%s", async (name) => {
    const folder = scratchFolder();
    const tf = await workspaceForTest(cli);
    writeFileSync(join(tf.dir, "script"), `${family(folder)}; kill -${name} $PPID; wait`);
    await expect(tf.apply('resource "enos_local_exec" "long" { scripts = ["script"] }')).rejects.toThrow(
      "Plugin did not respond",
    );
    await eventually(() => expect(survivors(folder)).toEqual([]));
  });
});
