import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loopbackCertificates } from "../../../providers/shared/simulator/certificates.js";
import { clientOf, type KubeAddress } from "./client.js";

export type KubePrograms = Partial<Record<"etcd" | "kube-apiserver", string>>;

/** They start with no rights. Each one's token is `<name>-token`. */
const users = ["limited", "guest"];

/** Starts a real etcd and kube-apiserver on loopback. No controller runs, so a deleted namespace stays. */
export async function launch(
  programs: KubePrograms,
  clientCa?: string,
): Promise<KubeAddress & { stop(): Promise<void> }> {
  const directory = mkdtempSync(join(tmpdir(), "terrasmith-kube-"));
  const write = (name: string, text: string): string => {
    writeFileSync(join(directory, name), text);
    return join(directory, name);
  };
  const children: ChildProcess[] = [];
  const log = join(directory, "log");
  const start = (program: "etcd" | "kube-apiserver", args: string[]): void => {
    const output = openSync(log, "a");
    children.push(spawn(programs[program] ?? program, args, { stdio: ["ignore", output, output] }));
  };
  const running = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;
  const kill = (): void => {
    for (const child of children) child.kill("SIGKILL");
  };
  process.once("exit", kill);
  const stop = async (): Promise<void> => {
    process.off("exit", kill);
    const ended = children.filter(running).map((child) => once(child, "exit"));
    kill();
    await Promise.all(ended);
    rmSync(directory, { recursive: true, force: true });
  };

  const certificates = await loopbackCertificates();
  const [etcd, peer, port] = await freePorts(3);
  const url = `https://127.0.0.1:${port}`;
  const { request } = clientOf({ url, certificates });

  const tokens = users.map((name) => `${name}-token,${name},${name}`);
  const cert = write("server.crt", certificates.server.cert);
  const key = write("server.key", certificates.server.key);
  start("etcd", [
    `--data-dir=${join(directory, "etcd")}`,
    `--listen-client-urls=http://127.0.0.1:${etcd}`,
    `--advertise-client-urls=http://127.0.0.1:${etcd}`,
    `--listen-peer-urls=http://127.0.0.1:${peer}`,
    `--initial-advertise-peer-urls=http://127.0.0.1:${peer}`,
    "--unsafe-no-fsync",
    `--initial-cluster=default=http://127.0.0.1:${peer}`,
  ]);
  start("kube-apiserver", [
    `--etcd-servers=http://127.0.0.1:${etcd}`,
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    `--secure-port=${port}`,
    "--endpoint-reconciler-type=none",
    `--tls-cert-file=${cert}`,
    `--tls-private-key-file=${key}`,
    `--client-ca-file=${write("ca.crt", clientCa ?? certificates.ca)}`,
    "--service-cluster-ip-range=10.0.0.0/24",
    `--service-account-issuer=${url}`,
    `--service-account-key-file=${cert}`,
    `--service-account-signing-key-file=${key}`,
    `--token-auth-file=${write("tokens.csv", ["admin-token,admin,admin,system:masters", ...tokens].join("\n"))}`,
    "--authorization-mode=RBAC",
    // Lets it hold pods, though no controller makes their service account.
    "--disable-admission-plugins=ServiceAccount",
  ]);

  // The system namespaces appear a moment after the server says that it is ready.
  const deadline = Date.now() + 150_000;
  for (const path of ["/readyz", "/api/v1/namespaces/kube-system", "/api/v1/namespaces/default"]) {
    while ((await request("GET", path).catch(() => undefined))?.status !== 200) {
      if (!children.every(running) || Date.now() > deadline) {
        const output = readFileSync(log, "utf8").slice(-4000);
        await stop();
        throw new Error(`kube-apiserver did not start:\n${output}`);
      }
      await sleep(200);
    }
  }
  return { url, certificates, stop };
}

/** Loopback ports that were free a moment ago. */
export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}
