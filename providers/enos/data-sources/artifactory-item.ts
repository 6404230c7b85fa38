import { posix } from "node:path";
import { type Config, known, messageOf, minLength, ProviderError, t, url } from "terrasmith";
import { staticId } from "../common/static-id.js";
import { enos } from "../provider.js";

const trimmed = t.string().normalize((text) => text.trim());

const schema = {
  id: staticId,
  host: trimmed.check(url()).describe("The base URL, such as `https://example.jfrog.io/artifactory`."),
  username: trimmed.optional().describe("The user of an API key. Without it, `token` is an identity token."),
  token: trimmed.sensitive().check(minLength(1)).describe("An identity token, or the API key of `username`."),
  repo: trimmed.optional().describe("A pattern for the repository, in which `*` and `?` are wildcards."),
  path: trimmed.optional().describe("A pattern for the folder in the repository."),
  name: trimmed.optional().describe("A pattern for the item's name."),
  properties: t.map(t.string()).optional().describe("A pattern for each property that the item must have."),
  query_template: trimmed
    .optional()
    .describe(
      "A whole AQL query, in place of the one made from the patterns. It is a Go template, which gets them " +
        "as `.Repo`, `.Path`, `.Name` and `.Properties`.",
    ),
  results: t
    .list(
      t.object({
        name: t.string().describe("The item's name."),
        type: t.string().describe("`file` or `folder`."),
        url: t.string().describe("Where to download it."),
        sha256: t.string().describe("Its SHA-256 checksum."),
        size: t.string().describe("Its size in bytes."),
      }),
    )
    .computed()
    .describe("The items, newest first unless `query_template` sorts them otherwise."),
};

export const artifactoryItem = enos.withoutClient.dataSource("artifactory_item", {
  description: "Searches Artifactory for items, such as a build to install. Finding none is an error.",
  schema,

  async validate({ config }) {
    if (known(config, "query_template", "repo", "path", "name", "properties")) await queryOf(config);
  },

  async read({ config, log }) {
    const { search } = await import("../api/artifactory/search.js");
    const query = await queryOf(config);
    log.debug(`Searching Artifactory with ${query}`);
    const items = await search(config, query);
    if (items.length === 0)
      throw new ProviderError(`Artifactory has no item that matches.\nThe query was ${query}`);
    const results = items.map(({ repo, path, name, type, sha256, size }) => ({
      name,
      type,
      // Spelled as by the origin, since a new URL would have a bundle installed again.
      url: `${config.host}/${posix.join(repo, path, name)}`,
      sha256,
      size: String(size ?? ""),
    }));
    return { results };
  },
});

type Search = Pick<Config<typeof schema>, "query_template" | "repo" | "path" | "name" | "properties">;

async function queryOf(config: Search): Promise<string> {
  const { queryFor, queryFrom } = await import("../api/artifactory/search.js");
  try {
    return config.query_template ? queryFrom(config.query_template, config) : queryFor(config);
  } catch (error) {
    throw new ProviderError(`query_template cannot be filled in: ${messageOf(error)}.`, {
      path: "query_template",
    });
  }
}
