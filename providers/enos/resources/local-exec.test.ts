import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { harness } from "terrasmith/testing";
import { afterEach, describe, expect, it, vi } from "vitest";
import plugin from "../index.js";
import { eventually } from "../test/fixtures/api.js";
import { scratchFolder } from "../test/fixtures/harness.js";
import { localExec } from "./local-exec.js";

const exec = () => harness(plugin).resource(localExec);
const stdoutOf = async (config) => (await exec().apply(config)).state.stdout;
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

  it("leaves no script behind when it is killed outright", async () => {
    const folder = scratchFolder();
    const program = `
      const { localRunner } = await import(${JSON.stringify(new URL("../api/local-runner.ts", import.meta.url))});
      const script = Buffer.from('[ -f "$0" ] && kill -KILL ' + process.pid);
      await localRunner({}).launch({ script, listener() {}, signal: new AbortController().signal });`;
    const { signal } = spawnSync(process.execPath, ["--import=tsx", "--input-type=module", "-e", program], {
      env: { ...process.env, TMPDIR: folder },
    });
    expect(signal).toBe("SIGKILL");
    await eventually(() => expect(readdirSync(folder).filter((name) => /^enos-/.test(name))).toEqual([]));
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
