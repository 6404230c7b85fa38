import { spawn } from "node:child_process";
import { once } from "node:events";
import { rm, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { program, Sshd } from "../providers/enos/test/fixtures/sshd.js";
import { type Workspace, workspace } from "../src/testing/driver/index.js";
import { installPrograms } from "../test/support/install-programs.js";
import { median, run, seconds } from "./timing.js";

const resources = 100;
const parallelism = 10;
const rounds = 3;
const factCommands = [
  "uname -m",
  "cat /etc/os-release",
  "cat /etc/os-release",
  "uname -n",
  "ps -p 1 -c -o command=",
  "uname -s",
  "uname -r",
];

export async function benchEnos(): Promise<string[]> {
  await installPrograms(["terraform", "sshd", "ssh", "ssh-keygen"]);
  const sshd = await Sshd.start();
  try {
    const providers = { enos: new URL("../providers/enos/index.ts", import.meta.url) };
    const tf = await workspace({ cli: program("terraform"), providers, env: { TF_LOG_PROVIDER: undefined } });
    try {
      const transport = JSON.stringify({ provider: { enos: { transport: { ssh: sshd.transport } } } });
      await writeFile(join(tf.dir, "provider.tf.json"), transport);
      return [...(await hostInfo(tf, sshd)), await bigFile(tf)];
    } finally {
      await tf.close();
    }
  } finally {
    await sshd.close();
  }
}

async function hostInfo(tf: Workspace, sshd: Sshd): Promise<string[]> {
  await tf.plan(`resource "enos_host_info" "host" { count = ${resources} }`);
  const pairs: { ours: number; baseline: number; connections: number }[] = [];
  for (let round = 0; round < rounds; round++) {
    await rm(join(tf.dir, "terraform.tfstate"), { force: true });
    const before = sshd.count("Accepted publickey");
    const ours = await seconds(() => run(tf, "apply", "-auto-approve"));
    const connections = sshd.count("Accepted publickey") - before;
    pairs.push({ ours, connections, baseline: await seconds(() => baseline(sshd)) });
  }
  const ratios = pairs.map(({ ours, baseline }) => ours / baseline);
  const spread = `${Math.min(...ratios).toFixed(2)}–${Math.max(...ratios).toFixed(2)}`;
  return [
    `enos_host_info, ${resources} resources on one host: ${Math.max(...pairs.map((pair) => pair.connections))} connection, ` +
      `${median(ratios).toFixed(2)}× the baseline (${spread})`,
    `  the whole apply ${median(pairs.map((pair) => pair.ours)).toFixed(1)} s; seven ssh commands on one connection for ` +
      `each resource, ${parallelism} at a time and without Terraform, ${median(pairs.map((pair) => pair.baseline)).toFixed(1)} s`,
  ];
}

async function baseline(sshd: Sshd): Promise<void> {
  const client = program("ssh");
  const ssh = async (socket: string, ...args: string[]): Promise<void> => {
    const options = [
      "BatchMode=yes",
      "IdentitiesOnly=yes",
      "StrictHostKeyChecking=no",
      "UserKnownHostsFile=/dev/null",
    ];
    const login = [
      "-F",
      "/dev/null",
      "-i",
      sshd.keyFile,
      "-p",
      `${sshd.port}`,
      "-l",
      sshd.user,
      "-S",
      socket,
    ];
    const all = [...login, ...options.flatMap((option) => ["-o", option]), "127.0.0.1", ...args];
    const [code] = await once(spawn(client, all, { stdio: "ignore" }), "exit");
    if (code !== 0) throw new Error(`ssh ${args.join(" ")} exited with status ${code}.`);
  };
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < resources) {
      const socket = join(sshd.dir, `control${next++}`);
      await ssh(socket, "-M", "-N", "-f");
      try {
        for (const command of factCommands) await ssh(socket, command);
      } finally {
        await ssh(socket, "-O", "exit");
      }
    }
  };
  await Promise.all(Array.from({ length: parallelism }, worker));
}

async function bigFile(tf: Workspace): Promise<string> {
  await writeFile(join(tf.dir, "big"), "");
  await truncate(join(tf.dir, "big"), 2 ** 30);
  await tf.write(`
    resource "enos_file" "big" {
      source      = "big"
      destination = "~/big"
    }
    # The command's parent is the provider that has just sent the file.
    resource "enos_local_exec" "peak" {
      depends_on = [enos_file.big]
      inline     = ["grep VmHWM /proc/$PPID/status || true"]
    }`);
  const time = await seconds(() => run(tf, "apply", "-auto-approve", "-refresh=false"));
  const kilobytes = /\d+/.exec(String((await tf.state("enos_local_exec.peak"))?.stdout))?.[0];
  const peak = kilobytes ? `${Math.round(Number(kilobytes) / 1024)} MB` : "not measured without /proc";
  return `enos_file, 1 GB: peak memory of the provider ${peak}; the whole apply ${time.toFixed(1)} s`;
}
