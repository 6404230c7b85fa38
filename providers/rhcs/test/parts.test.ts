// What holds for each resource that is not a cluster.
import { Unknown } from "terrasmith";
import { assertNoSecrets } from "terrasmith/testing";
import { describe, expect, test } from "vitest";
import { itemsOf } from "../../shared/ocm/simulator/collections.js";
import { simulator, skipPauses } from "../../shared/ocm/test/fixtures/service.js";
import { lives } from "./fixtures/lives.js";
import { connect } from "./fixtures/setup.js";

describe.each(lives)("$type.name", ({ type, expected, parent, parentAttribute, ...life }) => {
  async function start() {
    skipPauses();
    const ocm = await simulator();
    const token = ocm.sso.accessToken();
    const h = connect(ocm, { token });
    return { ocm, h, token, resource: h.resource(type), ...life.start(ocm) };
  }

  test("is created, changed, imported and destroyed", async () => {
    const { h, resource, create, update, objects, importId } = await start();
    await resource.apply(create);
    expect(objects()).toEqual(expected.create);
    if (update) {
      expect((await resource.apply(update)).action).toBe("update");
      expect(objects()).toEqual(expected.update);
    }

    const twin = h.resource(type);
    await twin.import(importId());
    await twin.apply(update ?? create);
    expect(objects()).toEqual(expected.update ?? expected.create);
    await resource.destroy();
    expect(objects()).toEqual(expected.delete);
  });

  test("leaves the state for OCM's own 404 alone, and shows the token nowhere", async () => {
    const { ocm, h, token, resource, create } = await start();
    await resource.apply(create);
    ocm.faults.inject({ kind: "html", lasting: true });
    const error = await resource.refresh().then(() => "", String);
    expect(error).toContain("404");
    assertNoSecrets([token], { error, log: h.logs });

    ocm.faults.lift();
    ocm.clusters.clear();
    for (const name of ["dns_domains", "oidc_configs", "labels"]) itemsOf(ocm, name).clear();
    expect(await resource.refresh()).toBeUndefined();
  });

  if (!parent || parentAttribute) return;
  test("refuses another cluster at plan, and is not replaced while its cluster is unknown", async () => {
    const { resource, create } = await start();
    await resource.apply(create);
    await expect(resource.plan({ ...create, cluster: "other" })).rejects.toThrow("cluster cannot be changed");
    const { action } = await resource.apply(create, { atPlan: { ...create, cluster: Unknown } });
    expect(action).toBe("update");
  });
});
