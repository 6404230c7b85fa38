import { describe, expect, test } from "vitest";
import { containerRegistry } from "../resources/container-registry.js";
import { ecrRegistry } from "../resources/ecr-registry.js";
import { inProcess } from "./fixtures/service.js";

const plain = (password) => ({ name: "main", url: "https://images.invalid", username: "ci", password });
const ecr = (secret_access_key) => ({
  name: "main",
  region: "us-east-1",
  credentials_auth: { access_key_id: "AKIAFIRST", secret_access_key },
});

describe.each([
  [
    "a container registry",
    containerRegistry,
    plain,
    (one) => Object.assign(one, { url: "https://other.invalid" }),
  ],
  ["an ECR registry", ecrRegistry, ecr, (one) => Object.assign(one.ecr, { region: "eu-west-1" })],
])("%s", (_title, type, values, drift) => {
  async function start() {
    const { sim, h } = await inProcess();
    const stored = () => sim.registries.stored.get("main");
    const registry = h.resource(type);
    await registry.apply(values("first-secret\r\n"));
    return { sim, h, registry, stored, secret: () => stored().ecr?.secretKey ?? stored().secret };
  }

  test("is created, given a new secret, imported and destroyed", async () => {
    const { registry, stored, secret } = await start();
    const { id } = stored();
    expect(secret()).toBe("first-secret");
    expect((await registry.apply(values("second-secret"))).state.id).toBe(id);
    expect(secret()).toBe("second-secret");
    await registry.verifyImport({ id: "main" });
    await registry.verifyDestroy();
  });

  test("shows drift, and undoes it", async () => {
    const { registry, stored } = await start();
    const before = structuredClone(stored());
    drift(stored());
    expect((await registry.apply(values("first-secret"))).action).toBe("update");
    expect(stored()).toEqual(before);
  });

  test("takes its credentials on trust after an import", async () => {
    const { h, secret } = await start();
    const imported = h.resource(type);
    await imported.import("main");
    await imported.apply(values("second-secret"));
    expect(secret()).toBe("first-secret");
    expect(h.warnings.join()).toContain("taken on trust");
  });

  test("tries again after the service has refused a secret", async () => {
    const { sim, registry } = await start();
    sim.organisation.revokedKeys.add("second-secret");
    await expect(registry.apply(values("second-secret"))).rejects.toThrow("did not accept the credentials");
    expect((await registry.plan(values("second-secret"))).action).toBe("update");
  });

  test("is neither overwritten nor imported by the other kind", async () => {
    const { h, secret } = await start();
    const [other, given] = type === ecrRegistry ? [containerRegistry, plain] : [ecrRegistry, ecr];
    await expect(h.resource(other).apply(given("other-secret"))).rejects.toThrow("Choose another name.");
    await expect(h.resource(other).import("main")).rejects.toThrow('Registry "main" is of type');
    expect(secret()).toBe("first-secret");
  });
});

test("a container registry is either public or signed in to", async () => {
  const { sim, h } = await inProcess();
  const registry = h.resource(containerRegistry);
  const bare = { name: "main", url: "https://images.invalid" };
  await expect(registry.plan(bare)).rejects.toThrow("are needed unless public is true");
  await expect(registry.plan({ ...plain("secret"), public: true })).rejects.toThrow("cannot be set when");
  await expect(registry.plan({ ...bare, username: "ci" })).rejects.toThrow("also requires password");
  await expect(registry.plan({ ...plain("secret"), url: "images.invalid" })).rejects.toThrow("must be a URL");

  await registry.apply({ ...bare, public: true });
  expect(sim.registries.stored.get("main").public).toBeDefined();
  await registry.apply(plain("secret"));
  expect(sim.registries.stored.get("main").public).toBeUndefined();
});
