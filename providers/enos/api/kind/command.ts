// The `kind` command, which drives Docker or Podman.
import { execFile } from "node:child_process";
import { deadline } from "terrasmith";

/** For a command that only asks. A container engine that hangs must not hang a plan. */
const questionLimit = 2 * 60_000;

export async function listClusters(signal: AbortSignal): Promise<string[]> {
  return linesOf(await ask(["get", "clusters"], signal));
}

/** The nodes that run Kubernetes, which the load balancer of a cluster with several control planes does not. */
export async function listNodes(cluster: string, signal: AbortSignal): Promise<string[]> {
  const nodes = linesOf(await ask(["get", "nodes", `--name=${cluster}`], signal));
  return nodes.filter((node) => node !== `${cluster}-external-load-balancer`).sort();
}

/** Without the empty line that the command adds, since the origin stored none and other resources hold that value. */
export async function getKubeconfig(cluster: string, signal: AbortSignal): Promise<string> {
  return (await ask(["get", "kubeconfig", `--name=${cluster}`], signal)).replace(/\n\n$/, "\n");
}

/** A cluster, and the kubeconfig file that holds its context. Without one, kind chooses as kubectl does. */
export interface Placement {
  readonly name: string;
  readonly file: string | undefined;
}

export async function createCluster(cluster: Placement, wait: number, signal: AbortSignal): Promise<void> {
  await kind(["create", "cluster", ...flagsOf(cluster), `--wait=${Math.round(wait)}ms`], signal);
}

export async function exportKubeconfig(cluster: Placement, signal: AbortSignal): Promise<void> {
  await ask(["export", "kubeconfig", ...flagsOf(cluster)], signal);
}

/** Succeeds if there is no such cluster. */
export async function deleteCluster(cluster: Placement, signal: AbortSignal): Promise<void> {
  await kind(["delete", "cluster", ...flagsOf(cluster)], signal);
}

export async function loadImage(
  cluster: string,
  from: "docker-image" | "image-archive",
  source: string,
  signal: AbortSignal,
): Promise<void> {
  await kind(["load", from, `--name=${cluster}`, "--", source], signal);
}

function flagsOf({ name, file }: Placement): string[] {
  return [`--name=${name}`, ...(file ? [`--kubeconfig=${file}`] : [])];
}

function linesOf(output: string): string[] {
  return output.match(/\S+/g) ?? [];
}

function ask(args: string[], outer: AbortSignal): Promise<string> {
  const reason = new Error(
    `${titleOf(args)} did not end within 2 minutes. Check that the container engine answers.`,
  );
  const { signal, release } = deadline(questionLimit, { signal: outer, reason });
  return kind(args, signal).finally(release);
}

/** An error quotes only standard error, since standard output can be a kubeconfig. */
function kind(args: string[], signal: AbortSignal): Promise<string> {
  return new Promise((done, fail) => {
    const child = execFile("kind", args, { signal, maxBuffer: 16 * 1024 * 1024 }, (error, stdout, stderr) => {
      if (!error) return done(stdout);
      if (signal.aborted) return fail(signal.reason);
      const message =
        error.code === "ENOENT"
          ? "The kind command is not on PATH. Install it: https://kind.sigs.k8s.io"
          : `${titleOf(args)} failed (${error.signal ?? error.code}).\n${stderr.trim().slice(-16 * 1024)}`;
      fail(new Error(message));
    });
    child.stdin?.end();
  });
}

function titleOf([verb, noun]: string[]): string {
  return `\`kind ${verb} ${noun}\``;
}
