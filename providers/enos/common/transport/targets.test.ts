import { writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { harness } from "terrasmith/testing";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { describeWith } from "../../../../test/support/tools.js";
import { loopbackCertificates } from "../../../shared/simulator/certificates.js";
import plugin from "../../index.js";
import { hostInfo } from "../../resources/host-info.js";
import { serveKubernetes } from "../../simulator/kubernetes.js";
import { Machine } from "../../simulator/machine.js";
import { serveNomad } from "../../simulator/nomad.js";
import { sshdForTest } from "../../test/fixtures/api.js";
import { scratchFolder, sharedSshd } from "../../test/fixtures/harness.js";
import { keygen } from "../../test/fixtures/sshd.js";
import { merge } from "./merge.js";

const info = (defaults?) => harness(plugin, { config: { transport: defaults } }).resource(hostInfo);
const hasIpv6 = Object.values(networkInterfaces()).some((list) =>
  list.some(({ address }) => address === "::1"),
);
afterEach(() => vi.unstubAllEnvs());

describe("a transport", () => {
  it("takes what it leaves out from the provider's of the same kind, and an empty string counts as set", () => {
    const defaults = { ssh: { user: "a", passphrase: "b", host: "c" }, nomad: { task_name: "d" } };
    expect(merge(defaults, { ssh: { host: "e", passphrase: "" } })).toEqual({
      kind: "ssh",
      settings: { user: "a", passphrase: "", host: "e" },
    });
    expect(merge({ nomad: defaults.nomad })).toEqual({ kind: "nomad", settings: defaults.nomad });
  });

  const host = "127.0.0.1:1";
  const pod = { kubeconfig_base64: btoa("kind: Config"), context_name: "prod", pod: "web" };
  it.each([
    [undefined, undefined, "There is no transport"],
    [{ ssh: { host }, nomad: { task_name: "a" } }, undefined, "several transports (ssh, nomad)"],
    [undefined, { ssh: { host }, nomad: { task_name: "a" } }, "cannot be set together"],
    [undefined, { ssh: { host: `me@${host}` } }, "[::1]:2222"],
    [undefined, { ssh: { host, port: 70000 } }, "between 1 and 65535"],
    [undefined, { ssh: { host, port: 2 } }, "one port in host and another in port"],
    [undefined, { ssh: { host_key: "AAAA" } }, "a known_hosts entry"],
    [undefined, { ssh: { host_key: "@cert-authority * ssh-ed25519 AAAA" } }, "SSH certificates"],
    [undefined, { nomad: { shell_timeout: "0s" } }, "more than zero"],
    [undefined, { ssh: { connect_timeout: "soon" } }, "connect_timeout"],
    [undefined, { ssh: { private_key_path: "-----BEGIN PRIVATE KEY-----" } }, "holds a key"],
    [undefined, { ssh: { host } }, "needs user"],
    [{ ssh: { host } }, { ssh: { host: "", user: "me" } }, "needs host"],
    [undefined, { ssh: { host, user: "me" } }, "private_key, private_key_path, or an ssh-agent"],
    [undefined, { kubernetes: { ...pod, kubeconfig_base64: "kind: Config" } }, "base64encode()"],
    [undefined, { kubernetes: pod }, 'no context "prod"'],
    [undefined, { nomad: { allocation_id: "web[0]" } }, "an ID or its start"],
    [undefined, { nomad: { host } }, "starts with http://"],
    [undefined, { nomad: { host: `http://${host}`, task_name: "a" } }, "needs allocation_id"],
  ])("over %j refuses %j at plan", async (defaults, transport, message) => {
    await expect(info(defaults).plan({ transport })).rejects.toThrow(message);
  });

  it("takes an empty context_name for the kubeconfig's current context, as the origin does", async () => {
    const machine = new Machine();
    const cluster = await serveKubernetes(machine);
    onTestFinished(() => cluster.close().then(() => machine.close()));
    const kubeconfig = { ...JSON.parse(cluster.kubeconfig), "current-context": cluster.context };
    const kubernetes = { kubeconfig_base64: btoa(JSON.stringify(kubeconfig)), pod: cluster.pod };
    await expect(info().plan({ transport: { kubernetes } })).rejects.toThrow("needs context_name");
    const { state } = await info().apply({ transport: { kubernetes: { ...kubernetes, context_name: "" } } });
    expect(state.pid1).toBe("kubernetes");
  });

  it("reaches Nomad over mutual TLS, with a token that ends in a newline", async () => {
    const { ca, server, client } = await loopbackCertificates();
    const machine = new Machine();
    const agent = await serveNomad(machine, { tls: { ...server, clientCa: ca } });
    onTestFinished(() => agent.close().then(() => machine.close()));
    const nomad = {
      host: agent.url,
      secret_id: `${agent.token}\r\n`,
      allocation_id: "5456",
      task_name: agent.task,
    };
    await expect(info().apply({ transport: { nomad } })).rejects.toThrow("TLS handshake failed");

    const folder = scratchFolder();
    for (const [name, text] of Object.entries({
      CACERT: ca,
      CLIENT_CERT: client.cert,
      CLIENT_KEY: client.key,
    })) {
      writeFileSync(join(folder, name), text.replaceAll("\n", "\r\n"));
      vi.stubEnv(`NOMAD_${name}`, join(folder, name));
    }
    expect((await info().apply({ transport: { nomad } })).state.pid1).toBe("nomad");

    vi.stubEnv("NOMAD_TLS_SERVER_NAME", "server.global.nomad");
    await expect(info().apply({ transport: { nomad } })).rejects.toThrow("server.global.nomad");
    vi.stubEnv("NOMAD_TLS_SERVER_NAME", "localhost");
    expect((await info().apply({ transport: { nomad } })).state.pid1).toBe("nomad");
  });
});

describeWith(["sshd", "ssh-keygen"], "an ssh transport", () => {
  const sshd = sharedSshd();
  const connects = async (ssh, defaults?) =>
    expect(
      await info({ ssh: { connect_timeout: "0s", ...defaults } }).apply({ transport: { ssh } }),
    ).toMatchObject({
      action: "create",
    });

  it("takes a port, and the host's port before the provider's", async () => {
    const { transport, port } = sshd();
    await connects({ ...transport, host: "127.0.0.1", port });
    await connects({ ...transport, host: "localhost\n" }, { port });
    await connects(transport, { port: 1 });
  });

  it("takes a null setting from the provider", async () => {
    await connects({ host: null, user: null, private_key: null }, sshd().transport);
  });

  it.runIf(hasIpv6)("takes IPv6 addresses", async () => {
    const { transport, port } = await sshdForTest({ config: ["ListenAddress ::1"] });
    await connects({ ...transport, host: `[::1]:${port}` });
    await connects({ ...transport, host: "::1", port });
  });

  it("lets the provider's key file beat the resource's key, unless it is cleared", async () => {
    const { transport, keyFile } = sshd();
    await connects({ ...transport, private_key: "unused" }, { private_key_path: keyFile });
    await connects({ ...transport, private_key_path: "" }, { private_key_path: "absent" });
  });

  it("goes through a bastion with its own key and pin", async () => {
    const bastion = await sshdForTest();
    const through = {
      bastion_host: "127.0.0.1",
      bastion_port: bastion.port,
      bastion_user: bastion.user,
      bastion_private_key_path: bastion.keyFile,
      bastion_host_key: bastion.hostKeys.ecdsa,
    };
    await connects({ ...sshd().transport, host_key: sshd().hostKeys.ed25519 }, through);
    const mispinned = { ...through, bastion_host_key: sshd().hostKeys.ecdsa, connect_timeout: "1h" };
    await expect(connects(sshd().transport, mispinned)).rejects.toThrow(
      "which bastion_host_key does not list",
    );
  });

  it("fails at once on a wrong passphrase, none, or a public key, and quotes no key", async () => {
    const host = await sshdForTest();
    const file = join(host.dir, "locked");
    const { privateKey, publicKey } = keygen(file, "-N", "open sesame", "-a", "1");
    host.authorize(publicKey);
    const ssh = { ...host.transport, private_key: privateKey, connect_timeout: "1h" };
    writeFileSync(`${file}.wide`, `\uFEFF${privateKey}`, "utf16le");
    const cases = [
      [{ private_key_path: `${file}.wide` }, "private_key_path is UTF-16"],
      [{ passphrase_path: `${file}.wide` }, "passphrase_path is UTF-16"],
      [{ passphrase: "guess-again" }, "private_key could not be decrypted: the passphrase is wrong."],
      [{}, "private_key is encrypted, and no passphrase is set."],
      [{ private_key: publicKey }, "private_key is a public key."],
      [{ private_key_path: `${file}.pub` }, "private_key_path is a public key."],
    ];
    for (const [settings, message] of cases) {
      const error = await connects({ ...ssh, ...settings }).catch((thrown) => thrown);
      expect(error.message).toContain(message);
      expect(error.message).not.toMatch(/AAAA|BEGIN|guess/);
    }
    expect(host.log).not.toContain("Connection from");

    writeFileSync(`${file}.passphrase`, "open sesame\r\n");
    await connects({ ...ssh, passphrase_path: `${file}.passphrase` });
  });
});
