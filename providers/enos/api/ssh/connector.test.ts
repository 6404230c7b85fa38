import { execFileSync, spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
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
import { keygen, program, Sshd } from "../../test/fixtures/sshd.js";
import { gatherFacts } from "../facts.js";
import { parsePins } from "./host-key.js";

async function agentWith(sshd: Sshd, keyFiles: string[]): Promise<string> {
  const socket = join(sshd.dir, "agent");
  const agent = spawn(program("ssh-agent"), ["-D", "-a", socket], { stdio: "ignore" });
  onTestFinished(() => void agent.kill());
  await eventually(() => expect(existsSync(socket)).toBe(true));
  execFileSync(program("ssh-add"), ["-q", ...keyFiles], { env: { SSH_AUTH_SOCK: socket } });
  return socket;
}

describeWith(["sshd", "ssh-keygen", "ssh-agent", "ssh-add"], "logging in", () => {
  it("waits for an sshd that starts late and takes the key later still, and earns no penalty", {
    tags: ["slow"],
  }, async () => {
    const sshd = await Sshd.prepare({ penalties: true });
    onTestFinished(() => sshd.close());
    sshd.authorize();
    const waits: string[] = [];
    const options = { ...call, log: { ...call.log, info: (message) => waits.push(message) } };
    const target = await connectTo(sshd, { connectTimeout: 150_000 });
    // As many as one connection carries. More would open another.
    const facts = Promise.all(Array.from({ length: 10 }, () => gatherFacts(target, options)));

    await eventually(() => expect(waits.join()).toContain("ECONNREFUSED"));
    await sshd.listen();
    // Four refusals in quick succession would shut this address out.
    await eventually(() => expect(sshd.count("Failed publickey")).toBe(4));
    sshd.authorize(sshd.key.publicKey);

    expect(await facts).toHaveLength(10);
    expect(sshd.count("drop connection")).toBe(0);
    expect(sshd.count("Accepted publickey")).toBe(1);
  });

  it("gives up at the deadline with the last cause", async () => {
    const sshd = await sshdForTest();
    sshd.authorize();
    const target = await connectTo(sshd, { connectTimeout: 500 }, { afterRejection: 100 });
    await expect(run(target, "true")).rejects.toThrow(/accepted no key for user.*raise connect_timeout/);
  });

  it("tries once for any number of refreshes", async () => {
    const sshd = await sshdForTest();
    sshd.authorize();
    const target = await connectTo(sshd, {}, { afterRejection: 0 });
    for (let refresh = 0; refresh < 5; refresh++) {
      await expect(gatherFacts(target, { ...call, once: true })).rejects.toThrow("accepted no key");
    }
    await eventually(() => expect(sshd.count("Failed publickey")).toBe(1));
  });

  it("offers the configured key before eight in the agent, under MaxAuthTries 2", async () => {
    const sshd = await sshdForTest({ config: ["MaxAuthTries 2"] });
    const others = Array.from({ length: 8 }, (_, index) => join(sshd.dir, `other${index}`));
    for (const file of others) keygen(file);
    const agent = await agentWith(sshd, others);
    expect((await run(await connectTo(sshd, { agent }), "echo in")).stdout).toBe("in");
    expect(sshd.count("Failed publickey")).toBe(0);

    const keyless = await connectTo(sshd, { agent, key: undefined, connectTimeout: 0 });
    await expect(run(keyless, "true")).rejects.toThrow("accepted no key");
  });

  it("uses the agent alone or after a wrong key, and passes over a dead one", async () => {
    const sshd = await sshdForTest();
    const agent = await agentWith(sshd, [sshd.keyFile]);
    const wrong = { setting: "private_key", text: keygen(join(sshd.dir, "wrong")).privateKey };
    const dead = join(sshd.dir, "dead");
    for (const settings of [{ agent, key: undefined }, { agent, key: wrong }, { agent: dead }]) {
      expect((await run(await connectTo(sshd, settings), "echo in")).stdout).toBe("in");
    }
    const hopeless = await connectTo(sshd, { agent: dead, key: undefined, connectTimeout: 0 });
    await expect(run(hopeless, "true")).rejects.toThrow("ssh-agent: Failed to connect");
  });

  it("accepts a pinned host key in each form, and stops at once on another", async () => {
    const sshd = await sshdForTest();
    const { ed25519, ecdsa } = sshd.hostKeys;
    const stranger = sshd.key.publicKey;
    const listing = execFileSync(program("ssh-keygen"), [
      "-lf",
      join(sshd.dir, "host_ed25519.pub"),
    ]).toString();
    for (const pin of [
      ed25519,
      ecdsa,
      `# scan\r\n  [db]:22 ${ecdsa.trim()}\r\n`,
      listing,
      stranger + ed25519,
    ]) {
      expect((await run(await connectTo(sshd, { pins: parsePins(pin) }), "echo in")).stdout).toBe("in");
    }
    const target = await connectTo(sshd, { pins: parsePins(stranger), connectTimeout: 3_600_000 });
    await expect(run(target, "true")).rejects.toThrow(`presented the host key ${listing.split(" ")[1]}`);
    expect(sshd.count("Accepted publickey")).toBe(5);
    for (const bad of ["", "AAAA", `@revoked db ${ed25519}`, "MD5:aa:bb"]) {
      expect(parsePins(bad)).toBeUndefined();
    }
  });

  it("reaches several hosts through one connection to a bastion, and notices when it drops", async () => {
    const [bastion, ...hosts] = await Promise.all([sshdForTest(), sshdForTest(), sshdForTest()]);
    const relay = await serveRelay(bastion.port);
    onTestFinished(relay.close);
    const pool = poolForTest();
    const through = { bastion: settingsFor(bastion, { port: relay.port }) };
    const targets = await Promise.all(hosts.map((host) => pool.target(settingsFor(host, through))));
    const homes = await Promise.all(targets.map(async (target) => (await run(target, "echo $HOME")).stdout));
    expect(homes).toEqual(hosts.map(({ home }) => home));
    expect(bastion.count("Accepted publickey")).toBe(1);

    const script = "while echo tick; do sleep 0.1; done";
    await expect(run(targets[0], script, { onLine: relay.cut })).rejects.toThrow("no exit status arrived");
    expect((await run(targets[1], "echo again")).stdout).toBe("again");
  });

  it.for([
    [
      "KexAlgorithms sntrup761x25519-sha512@openssh.com",
      /no key exchange .*\nPost-quantum .* curve25519-sha256/,
    ],
    [
      "HostKeyAlgorithms ssh-ed25519-cert-v01@openssh.com",
      /no type of host key .*\nSSH certificates are not/,
    ],
    ["Ciphers 3des-cbc", /no cipher .*\nAdd aes256/],
    ["Ciphers aes256-ctr\nMACs umac-64@openssh.com", /no MAC .*\nAdd hmac-sha2-256/],
  ])("stops at once, with the cause, at a server with %s", async ([line, message]) => {
    const sshd = await sshdForTest({ config: [line] });
    const target = await connectTo(sshd, { connectTimeout: 3_600_000 });
    await expect(run(target, "true")).rejects.toThrow(message);
  });

  it("stops at once when a refused key relies on a certificate, wherever that is", async () => {
    const sshd = await sshdForTest();
    const [authority, file] = ["authority", "certified"].map((name) => join(sshd.dir, name));
    const { privateKey, publicKey } = keygen(file);
    sshd.authorize(`cert-authority ${keygen(authority).publicKey}`);
    execFileSync(program("ssh-keygen"), [
      "-q",
      "-s",
      authority,
      "-I",
      "test",
      "-n",
      sshd.user,
      `${file}.pub`,
    ]);
    const certificate = readFileSync(`${file}-cert.pub`, "utf8");
    const agent = await agentWith(sshd, [file]);
    const inline = (text) => ({ setting: "private_key", text });
    const logIn = async (settings) =>
      run(await connectTo(sshd, { connectTimeout: 3_600_000, ...settings }), "echo in");

    const byPath = { key: { setting: "private_key_path", path: file } };
    for (const settings of [
      byPath,
      { key: inline(privateKey + certificate) },
      { key: undefined, agent },
      { key: inline(privateKey), agent },
    ]) {
      await expect(logIn(settings)).rejects.toThrow(
        "has an SSH certificate, and certificates are not supported",
      );
    }
    await expect(logIn({ key: inline(certificate) })).rejects.toThrow("private_key is an SSH certificate");
    // Another key may yet be installed, whatever else the agent holds.
    await expect(logIn({ agent, connectTimeout: 0 })).rejects.toThrow(
      /accepted no key.*certificates.*raise connect_timeout/,
    );
    sshd.authorize(publicKey);
    expect((await logIn(byPath)).stdout).toBe("in");
  });

  it("names the bastion when it is the one that refuses", async () => {
    const [bastion, host] = await Promise.all([
      sshdForTest({ config: ["AllowTcpForwarding no"] }),
      sshdForTest(),
    ]);
    const target = await connectTo(host, { bastion: settingsFor(bastion), connectTimeout: 0 });
    await expect(run(target, "true")).rejects.toThrow(
      `through the bastion ${bastion.user}@127.0.0.1:${bastion.port}`,
    );
  });
});
