// The real programs that tests run against, and where each one comes from.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

interface Program {
  /** Its package on conda-forge. */
  conda: string;
  /** For a program that is on PyPI, and is installed with the `pip` that `conda` brings. */
  pypi?: string;
  /** The file's name, if it differs from the key. */
  command?: string;
  /** The folder in .tools, for a program that cannot share the main one. */
  prefix?: string;
  /** Only the full run installs it, and a suite that names it is slow. */
  slow?: true;
  /** The arguments that print the version, and the range of `[major, minor]` that will do. */
  version?: { args: string[]; from?: [number, number]; below?: [number, number] };
}

const catalog = {
  // Actions and `terraform query` need 1.14.
  terraform: { conda: "terraform>=1.14", version: { args: ["version"], from: [1, 14] } },
  tofu: { conda: "opentofu>=1.11", slow: true, version: { args: ["version"], from: [1, 11] } },
  // Has functions, but no ephemeral resources, write-only attributes, identity, actions or queries.
  "old-terraform": {
    conda: "terraform>=1.8,<1.10",
    command: "terraform",
    prefix: "old-terraform",
    slow: true,
    version: { args: ["version"], from: [1, 8], below: [1, 10] },
  },
  sshd: { conda: "openssh" },
  ssh: { conda: "openssh" },
  "ssh-keygen": { conda: "openssh" },
  "ssh-agent": { conda: "openssh" },
  "ssh-add": { conda: "openssh" },
  etcd: { conda: "etcd" },
  "kube-apiserver": { conda: "kubernetes-server" },
  talosctl: { conda: "talosctl" },
  gpg: { conda: "gnupg", prefix: "gnupg", slow: true },
  postgres: { conda: "postgresql", prefix: "postgres", slow: true },
  gitea: { conda: "gitea=1.25", prefix: "gitea", slow: true },
  prefect: { conda: "python=3.12", pypi: "prefect==3.9.8", prefix: "prefect", slow: true },
  vault: { conda: "vault>=2", prefix: "vault", slow: true, version: { args: ["version"], from: [2, 0] } },
  "old-vault": {
    conda: "vault=1.21",
    command: "vault",
    prefix: "old-vault",
    slow: true,
    version: { args: ["version"], from: [1, 21], below: [2, 0] },
  },
  consul: { conda: "consul", prefix: "consul", slow: true },
  rpmbuild: { conda: "rpm-tools", prefix: "rpm", slow: true },
  actionlint: { conda: "actionlint", prefix: "release-tools", slow: true },
  shellcheck: { conda: "shellcheck", prefix: "release-tools", slow: true },
  sigtool: { conda: "sigtool", prefix: "release-tools", slow: true },
  "oldest-node": {
    conda: "nodejs=20.19",
    command: "node",
    prefix: "oldest-node",
    slow: true,
    version: { args: ["--version"], from: [20, 19], below: [20, 20] },
  },
  "lts-node": {
    conda: "nodejs=26",
    command: "node",
    prefix: "lts-node",
    slow: true,
    version: { args: ["--version"], from: [26, 0], below: [27, 0] },
  },
} satisfies Record<string, Program>;

export type ProgramName = keyof typeof catalog;
export const programs: Record<ProgramName, Program> = catalog;

export function prefixOf({ prefix = "env" }: Pick<Program, "prefix">): string {
  return fileURLToPath(new URL(`../../.tools/${prefix}`, import.meta.url));
}

/** A filesystem mirror that holds the Go `hashicorp/null` provider, in the full run and the benchmarks. */
export const goProviderMirror = join(prefixOf({}), "plugins");

function hasVersion(path: string, { version }: Program): boolean {
  if (!version) return true;
  const { stdout } = spawnSync(path, version.args, {
    encoding: "utf8",
    env: { ...process.env, CHECKPOINT_DISABLE: "1" },
  });
  const rank = ([major = 0, minor = 0]: number[]): number => major * 1000 + minor;
  const found = rank(
    /v(\d+)\.(\d+)/
      .exec(stdout ?? "")
      ?.slice(1)
      .map(Number) ?? [],
  );
  return found >= rank(version.from ?? []) && found < rank(version.below ?? [Infinity]);
}

/** The path of a program: the one on PATH if its version will do, or else the one in .tools. */
export function locate(name: ProgramName): string | undefined {
  const program = programs[name];
  const command = program.command ?? name;
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, command))
    .find(existsSync);
  if (onPath && hasVersion(onPath, program)) return onPath;
  return [join(prefixOf(program), "bin", command)].find(existsSync);
}
