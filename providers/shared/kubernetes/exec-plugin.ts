import { type ChildProcess, execFile } from "node:child_process";
import { basename, resolve } from "node:path";
import { Entry } from "./entry.js";

const maxOutput = 1024 * 1024;

export interface IssuedCredential {
  readonly token: string | undefined;
  readonly cert: string | undefined;
  readonly key: string | undefined;
  /** Milliseconds since the epoch. A credential without an expiry lasts until the server refuses it. */
  readonly expires: number;
}

/** Runs a user's credential plugin by the `client.authentication.k8s.io` protocol. */
export async function runExecPlugin(
  exec: Entry,
  cluster: Entry,
  signal?: AbortSignal,
): Promise<IssuedCredential> {
  const command = exec.text("command");
  if (command === undefined) throw exec.invalid("command", "set");
  if (exec.text("interactiveMode") === "Always") {
    throw exec.invalid("interactiveMode", '"Never" or "IfAvailable", because a provider has no terminal');
  }
  const request = {
    apiVersion: exec.text("apiVersion"),
    kind: "ExecCredential",
    spec: {
      interactive: false,
      cluster: exec.flag("provideClusterInfo") ? await describe(cluster) : undefined,
    },
  };
  const env = {
    ...process.env,
    ...Object.fromEntries(exec.children("env").map((item) => [item.text("name"), item.text("value") ?? ""])),
    KUBERNETES_EXEC_INFO: JSON.stringify(request),
  };
  // A bare name is looked up in PATH; any other path starts from the kubeconfig's folder.
  const program = basename(command) === command ? command : resolve(exec.directory, command);

  const output = await new Promise<string>((done, fail) => {
    const options = { env, signal, maxBuffer: maxOutput, killSignal: "SIGKILL" } as const;
    const child = execFile(program, exec.texts("args"), options, (error, stdout, stderr) => {
      if (!error) return done(stdout);
      if (signal?.aborted) return fail(signal.reason);
      // Node's message repeats the arguments, which can hold a client secret.
      const cause =
        error.code === "ENOENT"
          ? `was not found. ${exec.text("installHint") ?? "Install it, or add it to PATH."}`
          : error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER"
            ? "printed more than the limit of 1 MiB."
            : `failed (${error.signal ?? error.code}). ${stderr.trim().slice(-2000)}`;
      fail(new Error(`The credential plugin ${command} ${cause}`.trim()));
    });
    child.stdin?.end();
    releaseStderr(child);
  });
  return parseCredential(output, command);
}

/** A helper that the plugin leaves running, such as a tunnel, holds its standard error. kubectl does not wait for that. */
function releaseStderr(child: ChildProcess): void {
  child.once("exit", () => {
    // One more turn of the event loop reads what the plugin itself wrote.
    const release = (): unknown => setImmediate(() => setImmediate(() => child.stderr?.destroy()));
    if (child.stdout?.closed) release();
    else child.stdout?.once("close", release);
  });
}

function parseCredential(output: string, command: string): IssuedCredential {
  let reply: unknown;
  try {
    reply = JSON.parse(output.trim());
  } catch {
    throw new Error(`The credential plugin ${command} did not print an ExecCredential in JSON.`);
  }
  const status = new Entry(`output of the credential plugin ${command}`, ".", reply).child("status");
  const credential = {
    token: status.text("token"),
    cert: status.text("clientCertificateData"),
    key: status.text("clientKeyData"),
    expires: Date.parse(status.text("expirationTimestamp") ?? "") || Number.POSITIVE_INFINITY,
  };
  if (credential.token || (credential.cert && credential.key)) return credential;
  throw new Error(`The credential plugin ${command} gave neither a token nor a certificate with its key.`);
}

async function describe(cluster: Entry): Promise<object> {
  const ca = await cluster.pem("certificate-authority");
  return {
    server: cluster.text("server"),
    "tls-server-name": cluster.text("tls-server-name"),
    "insecure-skip-tls-verify": cluster.flag("insecure-skip-tls-verify") || undefined,
    "certificate-authority-data": ca && Buffer.from(ca).toString("base64"),
    "proxy-url": cluster.text("proxy-url"),
    config: cluster
      .children("extensions")
      .find((extension) => extension.text("name") === "client.authentication.k8s.io/exec")
      ?.get("extension"),
  };
}
