import { createPrivateKey, generateKeyPairSync, randomBytes, X509Certificate } from "node:crypto";
import { assertNoSecrets, harness } from "terrasmith/testing";
import { describe, expect, it } from "vitest";
import { certifyAuthority } from "../common/secrets/certificates.js";
import { encodeKey } from "../common/secrets/keys.js";
import { ephemeralClientConfiguration } from "../ephemeral/client-configuration.js";
import { ephemeralClusterKubeconfig } from "../ephemeral/cluster-kubeconfig.js";
import { ephemeralMachineSecrets } from "../ephemeral/machine-secrets.js";
import plugin from "../index.js";
import { failure } from "./fixtures/lab.js";
import { recorded, secretsWith, sha256 } from "./fixtures/recorded.js";

const { machine_secrets } = recorded;

it("talos_machine_secrets makes another cluster each time, by default for Talos 1.13", async () => {
  const h = harness(plugin);
  const first = await h.open(ephemeralMachineSecrets, {});
  const second = await h.open(ephemeralMachineSecrets, { talos_version: "1.6" });
  expect([first.talos_version, second.talos_version]).toEqual(["v1.13", "1.6"]);
  expect(atob(first.machine_secrets.certs.k8s_serviceaccount.key)).toContain("RSA PRIVATE KEY");
  expect(first.client_configuration.ca_certificate).toBe(first.machine_secrets.certs.os.cert);
  expect(first.machine_secrets.certs.os.key).not.toBe(second.machine_secrets.certs.os.key);
});

describe.each([
  {
    name: "talos_client_configuration",
    type: ephemeralClientConfiguration,
    cases: recorded.derivedTalosconfigs,
    text: "talos_config",
    parts: "client_configuration",
    authority: "os",
  },
  {
    name: "talos_cluster_kubeconfig",
    type: ephemeralClusterKubeconfig,
    cases: recorded.derivedKubeconfigs,
    text: "kubeconfig_raw",
    parts: "kubernetes_client_configuration",
    authority: "k8s",
  },
])("$name", ({ type, cases, text, parts, authority }) => {
  const open = (change, h = harness(plugin)) =>
    h.open(type, { machine_secrets, ...cases[0].given, ...change });
  const withAuthority = (pair) => ({
    machine_secrets: secretsWith(({ certs }) => Object.assign(certs[authority], pair)),
  });

  function authorityOf(...kind) {
    const { privateKey: key } = generateKeyPairSync(...kind);
    const validity = { notBefore: new Date("2026-01-01"), notAfter: new Date("2060-01-01") };
    return {
      cert: btoa(certifyAuthority({ key, serial: randomBytes(16), ...validity })),
      key: encodeKey(key),
    };
  }

  it.each(cases)("has the origin's bytes for $given", async ({ given, sha256: digest }) => {
    const opened = await open(given);
    expect(sha256(opened[text])).toBe(digest);
    for (const part of Object.values(opened[parts])) expect(opened[text]).toContain(part);
  });

  it.each([
    ["ed25519", {}],
    ["ec", { namedCurve: "P-256" }],
    ["rsa", { modulusLength: 2048 }],
  ])("signs alike each time with an %s authority", async (...kind) => {
    const pair = authorityOf(...kind);
    const { client_certificate, client_key } = (await open(withAuthority(pair)))[parts];
    const [issuer, issued] = [pair.cert, client_certificate].map((pem) => new X509Certificate(atob(pem)));
    expect([issued.verify(issuer.publicKey), issued.validTo]).toEqual([true, issuer.validTo]);
    expect(issued.checkPrivateKey(createPrivateKey(atob(client_key)))).toBe(true);
    expect((await open(withAuthority(pair)))[parts]).toMatchObject({ client_certificate, client_key });
  });

  it.each([
    [{ crt_ttl: "1h" }, "no effect without not_before"],
    [{ not_before: "2020-01-01T00:00:00Z", crt_ttl: "1h" }, "expired on 2020-01-01T01:00:00"],
  ])("warns of %j", async (change, warning) => {
    const h = harness(plugin);
    await open(change, h);
    expect(h.warnings.join()).toContain(warning);
  });

  it.each([
    [{ not_before: "2026-01-01" }, /not_before must be a time/],
    [{ not_before: "2026-02-30T00:00:00Z" }, /not_before must be a time/],
    [{ crt_ttl: "1y" }, /crt_ttl must be a duration/],
  ])("refuses %j", async (change, message) => {
    await expect(open(change)).rejects.toThrow(message);
  });

  it("names the part of an authority that is wrong, without quoting a key", async () => {
    const { key } = machine_secrets.certs.etcd;
    const errors = {
      foreign: await failure(open(withAuthority({ key }))),
      swapped: await failure(open(withAuthority({ cert: key }))),
    };
    expect(errors.foreign).toMatch(new RegExp(`certs\\.${authority}\\.key.*not the key of the certificate`));
    expect(errors.swapped).toMatch(new RegExp(`certs\\.${authority}\\.cert.*private key`));
    assertNoSecrets([atob(key)], errors);
  });
});
