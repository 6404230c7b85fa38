import { type Context, exactlyOneOf, known, matches, type Plan, ProviderError, t, Unknown } from "terrasmith";
import { type Digest, digest, fileSource, type Source, textSource, verified } from "../api/payload.js";
import { checkTransport } from "../common/transport/plan.js";
import { transport } from "../common/transport/schema.js";
import { type EnosClient, enos } from "../provider.js";

const filePath = matches(
  /^(?!(~|\$HOME|\$\{HOME\}|(.*\/)?\.\.?)[\r\n]*$)[^\0]*[^\0/\r\n][\r\n]*$/s,
  "the path of a file, such as /etc/app.conf",
);
const symbolicMode = "[ugoa]*([-+=][rwxXstugo]*)+";
const mode = matches(
  new RegExp(`^\\s*([0-7]{1,5}|${symbolicMode}(,${symbolicMode})*)?\\s*$`),
  'an octal mode such as "0640", or a symbolic one such as "u+x,go-r"',
);

const schema = {
  id: t.string().computed().stable().describe("Always `static`."),
  destination: t
    .string()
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
    .check(mode)
    .describe("The file's mode, in octal or as a change to `0644`, the default."),
  chown: t
    .string()
    .optional()
    .check(matches(/^\s*[^\s:]*(:[^\s:]*)?\s*$/, '"user", "user:group" or ":group"'))
    .describe("The file's owner, as `user`, `user:group` or `:group`."),
  tmp_dir: t
    .string()
    .optional()
    .describe("A folder on the target to upload to first. By default, one near the destination."),
  transport,
  sum: t.string().computed().describe("The SHA-256 hash of the file."),
};

type FilePlan = Plan<typeof schema>;
type Origin = Pick<FilePlan, "source" | "content">;

export const file = enos.resource("file", {
  description:
    "Writes a file on a host, pod or task, atomically, with `sudo` where it must. It is written again when its " +
    "bytes, destination, mode or owner change. Destroying it leaves the file in place.",
  version: 1,
  schema,
  checks: [exactlyOneOf("source", "content")],

  async plan({ plan, state, client, signal }) {
    const sum = known(plan, "source", "content") ? (await measure(plan, signal)).sum : Unknown;
    if (differs({ ...plan, sum }, state)) await checkTransport(plan, client);
    return { sum };
  },
  create: async (context) => ({ id: "static", sum: await write(context.plan, undefined, context) }),
  update: async (context) => ({ sum: await write(context.plan, context.state, context) }),
});

const placement = ["sum", "destination", "chmod", "chown"] as const;
type Placement = Partial<Record<(typeof placement)[number], unknown>>;

function differs(plan: Placement, state: Placement | undefined): boolean {
  return placement.some((name) => (plan[name] ?? "") !== (state?.[name] ?? ""));
}

async function write(
  plan: FilePlan,
  state: Placement | undefined,
  context: Context & { client: EnosClient },
): Promise<string> {
  const measured = await measure(plan, context.signal);
  const { size, sum } = measured;
  if (plan.sum !== undefined && plan.sum !== sum) {
    throw new ProviderError("The file changed after the plan was made. Plan again.", { path: "source" });
  }
  if (!differs({ ...plan, sum }, state)) return sum;

  const { upload } = await import("../api/shell/upload.js");
  const copy = {
    size,
    chunks: verified(sourceOf(plan), measured),
    // file() and enos_local_exec keep a final newline, which the origin's shell dropped.
    destination: plan.destination.replace(/[\r\n]+$/, ""),
    stagingFolder: plan.tmp_dir,
    mode: plan.chmod?.trim(),
    owner: plan.chown?.trim(),
  };
  await context.client.targets.use(plan.transport, (target) => upload(target, copy, context));
  return sum;
}

function sourceOf({ source, content = "" }: Origin): Source {
  return source === undefined ? textSource(content) : fileSource(source);
}

async function measure(origin: Origin, signal: AbortSignal): Promise<Digest> {
  try {
    return await digest(sourceOf(origin), signal);
  } catch (cause) {
    signal.throwIfAborted();
    throw new ProviderError("Could not read the file. It must exist when the plan is made.", {
      path: "source",
      cause,
    });
  }
}
