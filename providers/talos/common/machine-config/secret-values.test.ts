import { expect, it } from "vitest";
import { parseYaml } from "./parse-yaml.js";
import { secretValues } from "./secret-values.js";

const secretsIn = (text: string) => secretValues(parseYaml(text));

it.each([
  "machine: {env: {https_proxy: 'http://me:hunter2@proxy:3128'}}",
  "machine: {env: {https_proxy: 'me:hunter2@proxy:3128'}}",
  "machine: {env: {https_proxy: 'http://me:hunter%32@proxy'}}",
  String.raw`{"machine": {"env": {"https_proxy": "http://me:hunter\u0032@proxy"}}}`,
  "machine: {install: {extraKernelArgs: ['talos.environment=http_proxy=http://me:hunter2@proxy']}}",
  "cluster: {extraManifests: ['https://hunter2@git.test/a.yaml']}",
  "cluster: {extraManifestHeaders: {X-Access: Bearer hunter2}}",
  "machine: {pods: [{env: [{name: DB_PASSWORD, value: hunter2}]}]}",
  "{kind: EnvironmentConfig, variables: {HTTPS_PROXY: 'socks5://me:hunter2@proxy'}}",
  "{kind: SideroLinkConfig, apiUrl: 'https://omni.test/?a=b&jointoken=hunter2&c=d'}",
  "{kind: ExtensionServiceConfig, environment: [TS_AUTHKEY=hunter2]}",
  "{kind: WireguardConfig, peers: [{presharedKey: hunter2}]}",
  "{kind: Later, deep: [{clientSecret: hunter2}]}",
  "[{op: add, path: /machine/token, value: hunter2}]",
  "[{op: add, path: /machine/env, value: {http_proxy: 'http://me:hunter2@proxy'}}]",
])("finds the secret in %s", (text) => {
  expect(secretsIn(text)).toContain("hunter2");
});

it("takes all of a password that a URL should have escaped", () => {
  expect(secretsIn("a: http://me:p@ss/w#rd@proxy")).toContain("p@ss/w#rd");
});

it("leaves what is no secret readable", () => {
  const text =
    "{image: 'a.test/b:v1.12.6@sha256:00', url: 'https://a.test:6443/b?d=e', key: role, mail: me@a.test, args: [a=b]}";
  expect(secretsIn(text)).toEqual([]);
});
