import { basename } from "node:path";
import { unescape as unescapePath } from "node:querystring";
import { type Config, type CreateContext, known, matches, ProviderError, t, url } from "terrasmith";
import type { Download } from "../api/bundle/download.js";
import { type Bundle, type Installer, installBundle, installerFor } from "../api/bundle/install.js";
import { findRelease } from "../api/bundle/releases.js";
import { gatherFacts } from "../api/facts.js";
import { digest, fileSource, verified } from "../api/file-source.js";
import type { Target } from "../api/target.js";
import type { EnosClient } from "../common/client.js";
import { line } from "../common/fields.js";
import { staticId } from "../common/static-id.js";
import { checkTransport } from "../common/transport/plan.js";
import { transport } from "../common/transport/schema.js";
import { enos } from "../provider.js";

const word = line.optional().check(matches(/^(\w[\w.+-]*)?$/, "letters, digits, and any of . + - _"));
const lowerCase = (text: string): string => text.trim().toLowerCase();
const reported = t.string().optional().computed();

const sources = {
  destination: line
    .optional()
    .describe(
      "The folder on the target for a zip's files. A leading `~/` is the home folder. A package needs none.",
    ),
  path: line.optional().describe("A local `.zip`, `.deb` or `.rpm`. It need not exist until the apply."),
  release: t
    .object({
      product: word.normalize(lowerCase).describe("Such as `vault`."),
      version: word.describe("Such as `1.21.4`."),
      edition: word
        .normalize(lowerCase)
        .describe("`ce` or `oss`, the default, or one such as `ent` or `ent.hsm`."),
    })
    .optional()
    .describe("A zip from the provider's `releases_url`, for the target's system and architecture."),
  artifactory: t
    .object({
      url: line
        .optional()
        .check((text) => (text === "" ? undefined : url().test(text)))
        .describe("The URL of a `.zip`, `.deb` or `.rpm`."),
      sha256: line
        .normalize(lowerCase)
        .optional()
        .check(matches(/^([\da-f]{64})?$/, "64 hexadecimal digits"))
        .describe("Its checksum. Required."),
      username: line.optional().describe("The user whose API key or password `token` is."),
      token: line.optional().describe("That key or password, or without `username` an access token."),
    })
    .optional()
    .sensitive()
    .describe("A file for the target to download."),
};

const schema = {
  id: staticId,
  ...sources,
  transport,
  getter: reported.describe("How it was fetched: `copy`, `releases` or `artifactory`."),
  installer: reported.describe("How it was installed: `zip`, `deb` or `rpm`."),
  name: reported.describe("The name of the file."),
};

type Context = CreateContext<typeof schema, EnosClient>;

/** A source that has all that it needs. */
interface Choice {
  readonly getter: string;
  readonly installer: Installer;
  find(target: Target, context: Context): Promise<Pick<Bundle, "name" | "source">>;
}

export const bundleInstall = enos.resource("bundle_install", {
  description:
    "Installs a zip, deb or rpm on a target, from a local file, a HashiCorp release or Artifactory. Any edit " +
    "installs again. Destroying it removes nothing.",
  version: 1,
  schema,
  timeouts: { create: "none", update: "none" },

  async plan({ plan, state, client }) {
    if (known(plan, "destination", "path", "release", "artifactory")) choose(plan);
    if (!state) await checkTransport(plan, client);
  },
  create: install,
  update: install,
});

function install(context: Context): Promise<Record<"getter" | "installer" | "name", string>> {
  const { plan, config, client } = context;
  const { getter, installer, find } = choose(plan);
  return client.targets.use(plan.transport, async (target) => {
    const { name, source } = await find(target, context);
    await installBundle(target, { name, source, installer, destination: plan.destination ?? "" }, context);
    return {
      getter: config.getter ?? getter,
      installer: config.installer ?? installer,
      name: config.name ?? name,
    };
  });
}

function choose({ destination, path, release = {}, artifactory = {} }: Config<typeof sources>): Choice {
  const [choice, other] = [
    ...(path ? [fromPath(path)] : []),
    ...(release.product ? [fromRelease(release.product, release)] : []),
    ...(artifactory.url ? [fromArtifactory(artifactory.url, artifactory)] : []),
  ];
  if (!choice || other) throw new Error("Set exactly one of path, release.product and artifactory.url.");
  if (choice.installer === "zip" && !destination) {
    throw new ProviderError("A zip needs a destination.", { path: "destination" });
  }
  return choice;
}

function fromPath(path: string): Choice {
  const name = basename(path);
  return {
    getter: "copy",
    installer: installerOf(name, "path"),
    async find(_target, { signal }) {
      const measured = await digest(fileSource(path), signal).catch((cause: unknown) => {
        signal.throwIfAborted();
        throw new ProviderError("Could not read the bundle.", { path: "path", cause });
      });
      return { name, source: { size: measured.size, chunks: verified(fileSource(path), measured) } };
    },
  };
}

function fromRelease(product: string, { version, edition }: { version?: string; edition?: string }): Choice {
  if (!version) throw new ProviderError("A release needs a version.", { path: ["release", "version"] });
  return {
    getter: "releases",
    installer: "zip",
    async find(target, context) {
      const facts = await gatherFacts(target, context);
      const source = await findRelease(context.client.releasesUrl, { product, version, edition }, facts);
      return { name: source.name, source };
    },
  };
}

function fromArtifactory(
  address: string,
  { sha256, username, token }: { sha256?: string; username?: string; token?: string },
): Choice {
  if (!sha256) {
    throw new ProviderError("A download needs its sha256, so that it can be verified.", {
      path: "artifactory",
    });
  }
  const { href, pathname } = new URL(address);
  const name = unescapePath(basename(pathname));
  const basic = Buffer.from(`${username}:${token}`).toString("base64");
  const source: Download = {
    url: href,
    sha256,
    authorization: token && (username ? `Basic ${basic}` : `Bearer ${token}`),
  };
  return {
    getter: "artifactory",
    installer: installerOf(name, "artifactory"),
    find: async () => ({ name, source }),
  };
}

function installerOf(name: string, path: string): Installer {
  const installer = installerFor(name);
  if (installer) return installer;
  throw new ProviderError(`The file's name must end in .zip, .deb or .rpm, but is ${name}.`, { path });
}
