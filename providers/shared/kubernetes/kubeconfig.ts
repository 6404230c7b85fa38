import { createReadStream } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { text as readText } from "node:stream/consumers";
import { Entry } from "./entry.js";
import { findPod, type Pod } from "./pod.js";
import { maxYamlSize, parseYaml } from "./yaml.js";

export interface Kubeconfig {
  /** For messages: the files that were read. */
  readonly source: string;
  readonly currentContext: string | undefined;
  readonly clusters: ReadonlyMap<string, Entry>;
  readonly users: ReadonlyMap<string, Entry>;
  readonly contexts: ReadonlyMap<string, Entry>;
}

/** Reads kubeconfig text. Without a `path`, the files it names are relative to the working directory. */
export function parseKubeconfig(text: string, path?: string): Kubeconfig {
  const source = path === undefined ? "kubeconfig" : `kubeconfig ${path}`;
  const root = new Entry(source, resolve(dirname(path ?? ".")), parseYaml(text, source));
  const section = (kind: string): Map<string, Entry> => {
    const entries = new Map<string, Entry>();
    for (const item of root.children(`${kind}s`)) {
      const name = item.text("name") ?? "";
      if (entries.has(name)) throw new Error(`The ${source} has two ${kind}s named "${name}". Remove one.`);
      entries.set(name, item.child(kind, `${kind} "${name}" in ${source}`));
    }
    return entries;
  };
  return {
    source,
    currentContext: root.text("current-context"),
    clusters: section("cluster"),
    users: section("user"),
    contexts: section("context"),
  };
}

/**
 * Reads what kubectl would: `file` alone, else the files in `KUBECONFIG`, else `~/.kube/config`. Inside a pod that
 * last one may be missing, which gives an empty kubeconfig. A file that was asked for must exist.
 */
export async function loadKubeconfig(
  file?: string,
  env: NodeJS.ProcessEnv = process.env,
  pod: Pod | undefined = findPod(env),
): Promise<Kubeconfig> {
  const home = env.HOME || homedir();
  const paths = file
    ? // For kubectl, the shell expands the tilde.
      [file.replace(/^~(?=[/\\])/, () => home)]
    : (env.KUBECONFIG?.trim() || join(home, ".kube", "config")).split(delimiter).filter(Boolean);
  const found = (await Promise.all([...new Set(paths)].map(readKubeconfig))).filter(
    (one) => one !== undefined,
  );
  if (found.length === 0 && pod && !file && !env.KUBECONFIG?.trim()) return parseKubeconfig("", paths[0]);
  if (found.length === 0) throw new Error(`There is no kubeconfig at ${paths.join(" or ")}.`);

  // The first file to define a name wins.
  const lastFirst = found.toReversed();
  return {
    source: found.map(({ source }) => source).join(" and "),
    currentContext: found.find(({ currentContext }) => currentContext)?.currentContext,
    clusters: new Map(lastFirst.flatMap(({ clusters }) => [...clusters])),
    users: new Map(lastFirst.flatMap(({ users }) => [...users])),
    contexts: new Map(lastFirst.flatMap(({ contexts }) => [...contexts])),
  };
}

async function readKubeconfig(path: string): Promise<Kubeconfig | undefined> {
  const text = await readText(createReadStream(path, { end: maxYamlSize })).catch((cause: unknown) => {
    if (cause instanceof Error && "code" in cause && cause.code === "ENOENT") return undefined;
    throw new Error(`Cannot read the kubeconfig ${path}.`, { cause });
  });
  return text === undefined ? undefined : parseKubeconfig(text, path);
}
