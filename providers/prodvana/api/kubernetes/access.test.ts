import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { loopbackCertificates } from "../../../shared/simulator/certificates.js";
import { accessFor } from "./access.js";

const { ca, client } = await loopbackCertificates();

function save(name: string, text: string): string {
  writeFileSync(join(process.env.HOME, name), text);
  return `~/${name}`;
}

function kubeconfig(name: string, more = {}): string {
  const cluster = {
    server: `https://${name}.invalid`,
    "certificate-authority": "ca.pem",
    "tls-server-name": name,
    ...more,
  };
  const config = {
    "current-context": name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster }],
    users: [{ name, user: { tokenFile: `${name}.token` } }],
  };
  save("ca.pem", ca);
  save(`${name}.token`, `${name}-token`);
  return save(name, stringify(config));
}

const files = () => ({
  config_paths: [kubeconfig("a"), kubeconfig("b", { "proxy-url": "http://b.invalid:1" })],
});
const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });
const printsToken = `echo '{"status": {"token": "'$1$B'"}}'`;

test.each([
  [{}, { server: "https://a.invalid", tls: { ca, serverName: "a" }, ...bearer("a-token") }],
  [{ config_path: "~/b" }, { server: "https://b.invalid" }],
  [
    { config_context: "b", proxy_url: "http://own.invalid:1" },
    { proxy: "http://b.invalid:1", ...bearer("b-token") },
  ],
  [{ proxy_url: "http://own.invalid:1" }, { proxy: "http://own.invalid:1" }],
  [{ config_context_cluster: "b" }, { server: "https://b.invalid", ...bearer("a-token") }],
  [{ config_context_auth_info: "b" }, { server: "https://a.invalid", ...bearer("b-token") }],
  [
    { host: "https://c.invalid/", token: "own" },
    { server: "https://c.invalid", tls: { ca, serverName: undefined }, ...bearer("own") },
  ],
  [{ insecure: true }, { tls: { ca: undefined, insecure: true } }],
  [{ config_paths: [], host: "c.invalid:8080" }, { server: "http://c.invalid:8080" }],
  [
    {
      config_paths: [],
      host: "c.invalid",
      client_certificate: client.cert.replaceAll("\n", "\r\n  "),
      client_key: client.key,
    },
    { server: "https://c.invalid", tls: client },
  ],
  [
    { config_paths: [], host: "https://c.invalid", username: "me", password: "pw" },
    { headers: { authorization: `Basic ${btoa("me:pw")}` } },
  ],
  [
    {
      config_paths: [],
      host: "https://c.invalid",
      exec: { api_version: "v1", command: "sh", args: ["-c", printsToken, "sh", "x"], env: { B: "y" } },
    },
    bearer("xy"),
  ],
])("lays settings over the kubeconfig (%#)", async (settings, expected) => {
  const access = await accessFor({ ...files(), ...settings });
  expect({ server: access.server, proxy: access.proxy, ...(await access.credentials()) }).toMatchObject(
    expected,
  );
});

test.each([
  [{ config_context: "c" }, 'There is no context "c"'],
  [{ config_context_auth_info: "c" }, 'There is no user "c"'],
  [{ config_path: "~/absent" }, "There is no kubeconfig at"],
])("names a setting that leads nowhere (%#)", (settings, message) =>
  expect(accessFor({ ...files(), ...settings })).rejects.toThrow(message),
);
