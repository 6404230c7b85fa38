import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import { describeWith } from "../../../../test/support/tools.js";
import { connectTo, eventually, run, settingsFor, sshdForTest } from "../../test/fixtures/api.js";
import { isIsolated, Sshd } from "../../test/fixtures/sshd.js";
import { SshPool } from "../ssh/pool.js";
import type { Session, Target } from "../target.js";

describeWith(["sshd", "ssh-keygen"], "scripts over SSH", () => {
  const pool = new SshPool();
  let sshd: Sshd;
  let target: Target;
  beforeAll(async () => {
    sshd = await Sshd.start();
    writeFileSync(join(sshd.home, ".bashrc"), "echo Welcome; printf 'no newline'; echo Beware >&2");
    target = await pool.target(settingsFor(sshd));
  });
  afterAll(() => {
    pool.close();
    return sshd.close();
  });

  it("runs each script on its own, and joins what they print without the start-up files' text", async () => {
    const scripts = ["X=1; echo a; echo e >&2", "true", "printf 'b%s\\n\\n' \"$X\"", "cat; printf c"];
    expect(await run(target, scripts)).toEqual({ stdout: "a\nb\n\nc", stderr: "e" });
  });

  it("stops at the first failure, shows the output, and leaves nothing behind", async () => {
    const scripts = ["echo one", "echo two; echo oops >&2; exit 3", 'touch "$HOME/third"'];
    await expect(run(target, scripts)).rejects.toThrow(
      `inline[1] on ${target.name} exited with status 3.\n\nstdout so far:\none\ntwo\n\nstderr so far:\noops`,
    );
    await expect(run(target, "kill -KILL $$")).rejects.toThrow("status 137");
    expect(existsSync(join(sshd.home, "third"))).toBe(false);
    expect(readdirSync(sshd.tmp)).toEqual([]);
  });

  it.each([
    ["#!/usr/bin/env bash\necho ${BASH_VERSION:+bash}", "bash"],
    ["#! /bin/sh -u \necho $-", "u"],
    ['#!/usr/bin/awk -f\nBEGIN { print "awk" }', "awk"],
    ["\uFEFF#!/bin/sh\r\nif true; then\r\n  echo windows\r\nfi\r\n", "windows"],
    ["printf %s 'a\rb'\n", "a\rb"],
  ])("honours the first line of %j", async (script, stdout) => {
    expect((await run(target, script)).stdout).toBe(stdout);
  });

  it.runIf(isIsolated)("works in a noexec folder, with bash where that is the login shell", async () => {
    const script = 'chmod +x "$0"; "$0" 2>/dev/null; [[ $? == 126 ]] && echo noexec';
    expect((await run(target, script)).stdout).toBe("noexec");
  });

  it("lets a script start itself again, as under sudo", async () => {
    const host = await sshdForTest({ mounts: ['mount -o remount,bind,exec "$dir/tmp"'] });
    const script = '#!/bin/sh\n[ $# = 1 ] || exec "$0" again; echo "$1"';
    expect((await run(await connectTo(host), script)).stdout).toBe("again");
  });

  it("runs nothing when the interrupt comes as the session opens", async () => {
    const interrupt = new AbortController();
    let session: Session;
    const open = async (...args) => {
      session = await target.open(...args);
      interrupt.abort();
      return session;
    };
    const running = run({ ...target, open }, 'touch "$HOME/ran"', { signal: interrupt.signal });
    await expect(running).rejects.toThrow("was stopped");
    await session.exit;
    expect(existsSync(join(sshd.home, "ran"))).toBe(false);
  });

  it("keeps the script private, and variables off every command line", async () => {
    const script = 'ls -ld "${0%/*}" | cut -c1-10; ps -A -o args=';
    const { stdout } = await run(target, script, { environment: { TOKEN: "hush-8731" } });
    expect(stdout).toMatch(/^drwx------\n[\s\S]*enos_program/);
    expect(stdout).not.toContain("hush-8731");
  });

  it("passes any text in variables unchanged", async () => {
    const awkward = fc.string({ unit: fc.constantFrom(..."'\"$`\\ \n\r\t!*;%(){}#~-c0é🙂") });
    const values = [
      "it's",
      "$(touch ~/hit) `id` $HOME",
      "a\n\n",
      "\\c\\0",
      ...fc.sample(awkward, { seed: 7, numRuns: 200 }),
    ];
    const names = [...values.keys()].map((index) => (index === 0 ? "enos_dir" : `V${index}`));
    const environment = Object.fromEntries(names.map((name, index) => [name, values[index]]));
    const { stdout } = await run(target, `printf '%s\\0' ${names.map((name) => `"$${name}"`).join(" ")}`, {
      environment,
    });
    expect(stdout.split("\0").slice(0, -1)).toEqual(values);
  });

  it("carries every byte of a script with a payload", async () => {
    const payload = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    const script = Buffer.concat([Buffer.from('tail -c 256 "$0" >"$HOME/payload"; exit\n'), payload]);
    await run(target, script);
    expect(readFileSync(join(sshd.home, "payload"))).toEqual(payload);
  });

  it("signals the script and its children on an interrupt", async () => {
    const interrupt = new AbortController();
    const child = `sh -c 'trap "echo child >>\\"$HOME/signalled\\"; exit" TERM; echo up; while sleep 0.1; do :; done'`;
    const script = `trap 'wait; echo script >>"$HOME/signalled"; exit' TERM; ${child} & wait`;
    const onLine = () => interrupt.abort(new Error("Interrupted."));
    await expect(run(target, script, { signal: interrupt.signal, onLine })).rejects.toThrow(
      /was stopped.*Interrupted/,
    );
    await eventually(() =>
      expect(readFileSync(join(sshd.home, "signalled"), "utf8")).toBe("child\nscript\n"),
    );
    await eventually(() => expect(readdirSync(sshd.tmp)).toEqual([]));
  });

  it("signals the script where the shell does not lead a process group", async () => {
    const wrapped = await sshdForTest({ config: ['ForceCommand /bin/sh -c "$SSH_ORIGINAL_COMMAND"; exit'] });
    const interrupt = new AbortController();
    const script = `trap 'touch "$HOME/signalled"; exit' TERM; echo up; while [ -d "$HOME" ]; do sleep 0.1; done`;
    const running = run(await connectTo(wrapped), script, {
      signal: interrupt.signal,
      onLine: () => interrupt.abort(),
    });
    await expect(running).rejects.toThrow("was stopped");
    await eventually(() => expect(readdirSync(wrapped.home)).toContain("signalled"));
  });

  it("does not wait for a script that ignores the signal", async () => {
    const stubborn = await sshdForTest();
    const interrupt = new AbortController();
    const script = `trap '' TERM; echo up; while [ -d "$HOME" ]; do sleep 0.1; done`;
    const running = run(await connectTo(stubborn), script, {
      signal: interrupt.signal,
      onLine: () => interrupt.abort(),
    });
    await expect(running).rejects.toThrow("was stopped");
  });

  it("stops a script whose output passes the limit", async () => {
    let entries = 0;
    const error = await run(target, "yes", { onLine: () => entries++ }).catch((thrown) => thrown);
    expect(entries).toBeLessThan(1_000_000);
    expect(error.message).toContain("The output passed the limit of 16 MiB");
    expect(error.message.length).toBeLessThan(40_000);
  });

  it("does not take a forced command's success for the script's", async () => {
    const locked = await sshdForTest({ config: ['ForceCommand echo Please log in as "ubuntu".'] });
    await expect(run(await connectTo(locked), "true")).rejects.toThrow(
      /No shell started[\s\S]*log in as ubuntu/,
    );
  });
});
