// Writes the provider's settings and client, and the list of its types.
import type { Model, Service } from "../model.js";
import { array, block, body, call, chain, file, literal, object, type Part, quote } from "./code.js";
import { dataSourceVariable } from "./data-source.js";
import { resourceVariable } from "./resource.js";

function signIn({ hasToken, hasPassword, apiKey }: Service): Part[] {
  const key = apiKey?.prefix
    ? `config.api_key.includes(" ") ? config.api_key : \`${apiKey.prefix} \${config.api_key}\``
    : "config.api_key";
  const sent =
    apiKey?.place === "cookie"
      ? [`[${quote(apiKey.name)}, config.api_key].join("=")`, '{ header: "cookie" }']
      : [key, literal({ [apiKey?.place === "query" ? "query" : "header"]: apiKey?.name })];
  return [
    hasToken && "if (config.token) return auth.bearer(config.token);",
    apiKey && `if (config.api_key) ${body([`return ${call("auth.apiKey", ...sent)};`])}`,
    hasPassword && 'if (config.username) return auth.basic(config.username, config.password ?? "");',
  ].filter(Boolean);
}

/** src/provider.ts. `isCustom` says that the user's own file has a `configure`. */
export function providerFile(name: string, service: Service, isCustom: boolean): string {
  const { title, basePath, probe, emptyNotFound } = service;
  const env = (setting: string): string => `env("${`${name}_${setting}`.toUpperCase()}")`;
  const secret = (setting: string, text: string): string =>
    chain(setting, ["string()", "optional()", "sensitive()", env(setting), call("describe", quote(text))]);
  const where = `The URL of the API.${basePath ? ` If it has no path, \`${basePath}\` is added.` : ""}`;
  const schema = block([
    chain("url", ["string()", env("url"), "check(url())", call("describe", quote(where))]),
    service.hasToken && secret("token", "A bearer token."),
    service.apiKey &&
      secret("api_key", `A key, which is sent as the ${service.apiKey.place} \`${service.apiKey.name}\`.`),
    service.hasPassword &&
      chain("username", [
        "string()",
        "optional()",
        env("username"),
        'describe("A user, for basic authentication.")',
      ]),
    service.hasPassword && secret("password", "That user's password."),
    chain("headers", [
      "map(t.string())",
      "optional()",
      "sensitive()",
      'describe("Further headers for every request.")',
    ]),
  ]);
  const ways = signIn(service);
  const client = block([
    basePath ? "url: address.href" : "url: config.url",
    ways.length > 0 && "auth: signIn(config)",
    "headers: config.headers",
    (probe !== undefined || emptyNotFound) &&
      `notFound: ${literal({ probe, empty: emptyNotFound || undefined })}`,
  ]);
  const configure = `configure({ config }) ${body([
    basePath && "const address = new URL(config.url);",
    basePath && `if (address.pathname === "/") address.pathname = ${quote(basePath)};`,
    `return jsonClient(${client});`,
  ])}`;
  const options = object(
    [
      title !== undefined && `description: ${quote(`Manages objects of ${title}.`)}`,
      "schema",
      isCustom ? "configure: custom.configure" : configure,
    ],
    0,
  );
  return file(
    [isCustom && 'import * as custom from "./custom/provider.js";'],
    [
      `export const schema = ${schema};`,
      !isCustom &&
        ways.length > 0 &&
        `function signIn(config: Config<typeof schema>) ${body([...ways, "return undefined;"])}`,
      `export const ${name}Provider = provider(${quote(name)}, ${options});`,
    ],
  );
}

/** src/index.ts. */
export function indexFile(name: string, { resources, dataSources }: Model): string {
  const sources = dataSources.map((one) => [dataSourceVariable(one.name), `./data-sources/${one.name}.js`]);
  const managed = resources.map((one) => [resourceVariable(one.name), `./resources/${one.name}.js`]);
  return file(
    [...sources, [`${name}Provider`, "./provider.js"], ...managed].map(
      ([variable, path]) => `import { ${variable} } from "${path}";`,
    ),
    [
      `export default ${name}Provider.plugin(${array([...managed, ...sources].map(([variable]) => variable))});`,
    ],
  );
}
