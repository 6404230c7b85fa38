// The fault trials of the types that install and run software, each on a new host.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, vi } from "vitest";
import { faultSuite } from "../../../test/faults/suite.js";
import plugin from "../index.js";
import { boundaryInit } from "../resources/boundary-init.js";
import { boundaryStart } from "../resources/boundary-start.js";
import { bundleInstall } from "../resources/bundle-install.js";
import { consulStart } from "../resources/consul-start.js";
import { user } from "../resources/user.js";
import { vaultInit } from "../resources/vault-init/index.js";
import { vaultStart } from "../resources/vault-start/index.js";
import { vaultUnseal } from "../resources/vault-unseal.js";
import { entry } from "./fixtures/harness.js";
import type { Host } from "./fixtures/host.js";
import { boundaryInstallation, describeOnHost, startHost, vaultAccess, zipOf } from "./fixtures/hosts.js";

// A trial sees only the host, and an init that succeeds without its keys looks the same there.
const lastInit = vi.hoisted(() => ({ root_token: undefined }));
vi.mock("../resources/vault-init/create.js", async (original) => {
  const real = await original();
  return {
    ...real,
    initialise: async (...given) => Object.assign(lastInit, await real.initialise(...given)),
  };
});

const folder = mkdtempSync(join(tmpdir(), "enos-faults-"));
afterAll(() => rmSync(folder, { recursive: true }));

function bundle(text: string) {
  const path = join(folder, `${text}.zip`);
  writeFileSync(path, zipOf({ a: text, b: text }));
  return { path, destination: "/opt/app" };
}

/** A destroy leaves all as it is, and a trial may have destroyed before its update or after. */
const staying = (create: string, update: string) => ({
  create,
  update,
  delete: expect.toBeOneOf([create, update]),
});
const once = (held: string) => ({ create: held, delete: held });
const running = (unit: string, look: string) =>
  `systemctl show ${unit} | grep -x ActiveState=active && ${look}`;
const vaultAt = (log_level: string) => ({
  bin_path: vaultAccess.bin_path,
  config: { api_addr: vaultAccess.vault_addr, log_level },
});
const consulAt = (log_level: string) => ({ bin_path: "/opt/bin/consul", config: { log_level } });
const configureBoundary = "mkdir /etc/boundary; echo controller >/etc/boundary/boundary.hcl";

const cases = [
  {
    type: "enos_user",
    resource: user,
    create: { name: "app", shell: "/bin/false" },
    update: { name: "app", shell: "/bin/sh" },
    look: "getent passwd app | cut -d: -f7",
    expected: staying("/bin/false", "/bin/sh"),
  },
  {
    type: "enos_bundle_install",
    resource: bundleInstall,
    create: bundle("one"),
    update: bundle("two"),
    look: "cat /opt/app/*",
    expected: staying("oneone", "twotwo"),
  },
  {
    type: "enos_vault_start",
    resource: vaultStart,
    create: vaultAt("info"),
    update: vaultAt("debug"),
    look: running("vault", "grep -o 'info\\|debug' /etc/vault.d/vault.hcl"),
    expected: staying("ActiveState=active\ninfo", "ActiveState=active\ndebug"),
  },
  {
    type: "enos_consul_start",
    resource: consulStart,
    create: consulAt("info"),
    update: consulAt("debug"),
    look: running("consul", "grep -o 'info\\|debug' /etc/consul.d/consul.hcl"),
    expected: staying("ActiveState=active\ninfo", "ActiveState=active\ndebug"),
  },
  {
    type: "enos_boundary_start",
    resource: boundaryStart,
    prepare: configureBoundary,
    create: boundaryInstallation,
    update: { ...boundaryInstallation, debug: true },
    look: running("boundary", "tail -n 1 /run/units/boundary.log | grep -c debug"),
    expected: staying("ActiveState=active\n0", "ActiveState=active\n1"),
  },
  {
    type: "enos_vault_unseal",
    resource: vaultUnseal,
    prepare: "mkdir -m 777 /var/tmp/vault; printf '%s\\n' key-one key-two >/var/tmp/vault/keys",
    create: { ...vaultAccess, unseal_keys: ["key-one", "key-two"] },
    look: "cd /var/tmp/vault; ls unsealed",
    expected: once("unsealed"),
  },
  {
    type: "enos_vault_init",
    resource: vaultInit,
    create: vaultAccess,
    look: "cat /var/tmp/vault/inits",
    expected: once("init"),
    ownEdits: true,
    sample: 12,
  },
  {
    type: "enos_boundary_init",
    resource: boundaryInit,
    prepare: configureBoundary,
    create: boundaryInstallation,
    look: "wc -l </var/tmp/database",
    expected: once("1"),
    ownEdits: true,
  },
];

describeOnHost("a host", () => {
  for (const { prepare = ":", look, create, update, ...scenario } of cases) {
    async function start() {
      const host: Host = await startHost();
      host.run(prepare);
      const provider = (url: string) => ({
        transport: { ssh: { ...host.transport, host: new URL(url).host, connect_timeout: "5s" } },
      });
      lastInit.root_token = undefined;
      const objects = () =>
        lastInit.root_token === "" ? "an init without keys" : host.run(`{ ${look}; } 2>/dev/null || :`);
      return {
        url: `ssh://${host.transport.host}`,
        provider,
        create,
        update,
        objects,
        close: () => host.close(),
      };
    }
    faultSuite({ sample: 5, speed: 100, ...scenario, plugin, entry, start });
  }
});
