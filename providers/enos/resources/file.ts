import {
  type CreateContext,
  exactlyOneOf,
  known,
  matches,
  type Plan,
  ProviderError,
  t,
  Unknown,
} from "terrasmith";
import { type Digest, digest, fileSource, type Source, textSource, verified } from "../api/file-source.js";
import type { EnosClient } from "../common/client.js";
import { staticId } from "../common/static-id.js";
import { checkTransport } from "../common/transport/plan.js";
import { transport } from "../common/transport/schema.js";
import { enos } from "../provider.js";

const filePath = matches(
  /^(?!(~|\$HOME|\$\{HOME\}|(.*\/)?\.\.?)$)[^\0]*[^\0/]$/s,
  "the path of a file, such as /etc/app.conf",
);
const symbolicMode = "[ugoa]*([-+=][rwxXstugo]*)+";
const mode = matches(
  new RegExp(`^([0-7]{1,5}|${symbolicMode}(,${symbolicMode})*)?$`),
  'an octal mode such as "0640", or a symbolic one such as "u+x,go-r"',
);

const schema = {
  id: staticId,
  destination: t
    .string()
    // file() and enos_local_exec keep a final newline, which the origin's shell dropped.
    .normalize((path) => path.replace(/[\r\n]+$/, ""))
    .check(filePath)
    .describe(
      "The file's path on the target. A leading `~/` or `$HOME/` is the home folder. Missing folders are made.",
    ),
  source: t
    .string()
    .optional()
    .describe("The path of a local file to copy. It must exist when the plan is made."),
  content: t.string().optional().sensitive().describe("The text to write."),
  chmod: t
    .string()
    .optional()
    .normalize((text) => text.trim())
    .check(mode)
    .describe("The file's mode, in octal or as a change to `0644`, the default."),
  chown: t
    .string()
    .optional()
    .normalize((text) => text.trim())
    .check(matches(/^[^\s:]*(:[^\s:]*)?$/, '"user", "user:group" or ":group"'))
    .describe("The file's owner, as `user`, `user:group` or `:group`."),
  tmp_dir: t
    .string()
    .optional()
    .describe("A folder on the target to upload to first. By default, one near the destination."),
  transport,
  sum: t.string().computed().describe("The SHA-256 hash of the file."),
};

type Contents = Pick<Plan<typeof schema>, "source" | "content">;

/** The attributes whose change writes the file again. */
const placement = ["sum", "destination", "chmod", "chown"] as const;

export const file = enos.resource("file", {
  description:
    "Writes a file on a host, pod or task, atomically, with `sudo` where it must. It is written again when its " +
    "bytes, destination, mode or owner change. Destroying it leaves the file in place.",
  version: 1,
  schema,
  checks: [exactlyOneOf("source", "content")],

  async plan({ plan, state, client, signal }) {
    const sum = known(plan, "source", "content") ? (await measure(plan, signal)).sum : Unknown;
    const planned = { ...plan, sum };
    const willWrite = placement.some((name) => (planned[name] || "") !== (state?.[name] || ""));
    if (willWrite) await checkTransport(plan, client);
    return { sum };
  },
  create: write,
  update: (context) => (context.changed(...placement) ? write(context) : { sum: context.state.sum }),
});

async function write(context: CreateContext<typeof schema, EnosClient>): Promise<{ sum: string }> {
  const { plan, client, signal } = context;
  const measured = await measure(plan, signal);
  const { size, sum } = measured;
  if (plan.sum !== undefined && plan.sum !== sum) {
    throw new ProviderError("The file changed after the plan was made. Plan again.", { path: "source" });
  }

  const { upload } = await import("../api/shell/upload.js");
  const copy = {
    size,
    chunks: verified(sourceOf(plan), measured),
    destination: plan.destination,
    stagingFolder: plan.tmp_dir,
    mode: plan.chmod,
    owner: plan.chown,
  };
  await client.targets.use(plan.transport, (target) => upload(target, copy, context));
  return { sum };
}

function sourceOf({ source, content = "" }: Contents): Source {
  return source === undefined ? textSource(content) : fileSource(source);
}

async function measure(contents: Contents, signal: AbortSignal): Promise<Digest> {
  try {
    return await digest(sourceOf(contents), signal);
  } catch (cause) {
    signal.throwIfAborted();
    throw new ProviderError("Could not read the file. It must exist when the plan is made.", {
      path: "source",
      cause,
    });
  }
}
