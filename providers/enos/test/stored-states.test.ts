import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { type StoredStateService, testStoredStates } from "../../../test/support/stored-states.js";
import { listen } from "../../shared/simulator/listen.js";
import { simulate } from "../simulator/index.js";
import { entry, scratchFolder } from "./fixtures/harness.js";
import { canHost } from "./fixtures/host.js";
import { startHost, zipOf } from "./fixtures/hosts.js";
import { standInKind } from "./fixtures/kind.js";

/** For the states with users and services. Without a host of its own, a test sees each refresh keep its state. */
async function host(recording: boolean): Promise<StoredStateService> {
  const zip = zipOf({ app: "one" });
  const bundle = join(scratchFolder(), "app.zip");
  writeFileSync(bundle, zip);
  const site = await listen(createServer((_request, response) => response.end(zip)));
  const started = canHost ? await startHost() : undefined;
  started?.write("/etc/boundary/boundary.hcl", "controller {}");
  if (!recording) {
    started?.run("useradd -u 4321 -g 61000 -d /srv/app -s /bin/false app");
    started?.run(
      "mkdir -m 777 /var/tmp/vault; cd /var/tmp/vault; : >keys; : >unsealed; : >commands; chmod 666 *",
    );
  }
  const ssh = started?.transport ?? { host: `127.0.0.1:${site.port}`, user: "nobody", private_key: "none" };
  const given = {
    bundle,
    bundle_url: `http://127.0.0.1:${site.port}/app.zip`,
    bundle_sha256: createHash("sha256").update(zip).digest("hex"),
  };
  return {
    variables: { ...given, ssh_host: ssh.host, ssh_user: ssh.user, ssh_private_key: ssh.private_key },
    placeholders: { ...given, host: ssh.host, root_token: "hvs.root" },
    close: () => Promise.all([site.close(), started?.close()]),
  };
}

testStoredStates({
  folder: new URL("fixtures/states/", import.meta.url),
  providers: { enos: entry, "hashicorp-forge/enos": entry },
  async start({ name, recording }) {
    if (name === "origin-services" || name === "0.2.0") return host(recording);
    if (name.endsWith("-kind")) {
      const kind = await standInKind();
      if (!recording) kind.add("test");
      return { close: kind.close };
    }
    const simulation = await simulate();
    return { ...simulation, placeholders: { host: simulation.variables.ssh_host } };
  },
});
