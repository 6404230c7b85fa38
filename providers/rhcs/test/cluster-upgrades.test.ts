import { Unknown } from "terrasmith";
import { describe, expect, test } from "vitest";
import { creator, kinds, running } from "./fixtures/clusters.js";

/** A policy that somebody made in the console. */
function policy(record, id, fields, state = "scheduled") {
  record.upgrades.set(id, { body: { id, schedule_type: "manual", ...fields }, since: Date.now(), state });
}

const scheduled = (record) => [...record.upgrades.values()].map(({ body }) => body.version);

describe.each(kinds)("a $kind cluster", (kind) => {
  const at = (version, settings) => running(kind, { version }, settings);

  test("schedules an upgrade, and takes it back when the version is put back", async () => {
    const { record, apply } = await at("4.15.2", { holdUpgrades: true });
    expect((await apply({ version: "4.15.9" })).state.current_version).toBe("4.15.2");
    expect(scheduled(record)).toEqual(["4.15.9"]);
    await apply({ version: "openshift-v4.15.10" });
    expect(scheduled(record)).toEqual(["4.15.10"]);
    await apply({ version: "4.15.2" });
    expect(scheduled(record)).toEqual([]);
  });

  test("remembers an upgrade that it scheduled in an apply that then failed", async () => {
    const { record, apply } = await at("4.15.2", { holdUpgrades: true });
    record.body.aws.subnet_ids = [];
    await expect(apply({ version: "4.15.9", proxy: { http_proxy: "http://proxy" } })).rejects.toThrow(
      "answered 400",
    );
    await apply();
    expect(scheduled(record)).toEqual([]);
  });

  test("waits for an upgrade if asked, and resumes after a timeout", async () => {
    const { ocm, record, apply } = await at("4.15.2", { upgradeTime: Infinity });
    const change = { version: "4.15.9", wait_for_upgrade_complete: true };
    await expect(apply({ ...change, max_upgrade_wait_timeout_in_minutes: 1 })).rejects.toThrow(
      "Timed out after 1m",
    );
    await expect(apply({ version: "4.15.10" })).rejects.toThrow("has started, and cannot be cancelled");
    expect(scheduled(record)).toEqual(["4.15.9"]);
    ocm.settings.upgradeTime = 10 * 60_000;
    expect((await apply(change)).state.current_version).toBe("4.15.9");
  });

  test("takes back an upgrade whose wait was cut short", async () => {
    const { record, apply, plan } = await at("4.15.2", { holdUpgrades: true });
    const waiting = { wait_for_upgrade_complete: true, max_upgrade_wait_timeout_in_minutes: 1 };
    await expect(apply({ ...waiting, version: "4.15.9" })).rejects.toThrow("Timed out after 1m");
    expect((await plan({ ...waiting, version: "4.15.9" })).planned.current_version).toBe(Unknown);
    await apply(waiting);
    expect(scheduled(record)).toEqual([]);
  });

  test("asks again for an upgrade that failed", async () => {
    const { ocm, record, apply, plan } = await at("4.15.2", { holdUpgrades: true });
    await apply({ version: "4.15.9" });
    for (const upgrade of record.upgrades.values()) upgrade.state = "failed";
    expect((await plan({ version: "4.15.9" })).action).toBe("update");
    ocm.settings.holdUpgrades = false;
    await apply({ version: "4.15.9" });
    expect(record.versionId).toBe("openshift-v4.15.9");
  });

  test("needs agreement to a gate, but not to one that is only about IAM, and changes nothing without it", async () => {
    const { record, apply } = await at("4.15.9");
    const change = { version: "4.16.1", properties: { ...creator, a: "1" } };
    await expect(apply(change)).rejects.toThrow(/removes several.*upgrade_acknowledgements_for = "4.16"/s);
    expect(record.body.properties.a).toBeUndefined();
    await apply({ ...change, upgrade_acknowledgements_for: "4.16" });
    await apply({ version: "4.17.3" });
    expect([record.versionId, record.agreedGates.size]).toEqual(["openshift-v4.17.3", 2]);
  });

  test("goes by the release that it runs after an upgrade made elsewhere", async () => {
    const { record, apply, plan } = await at("4.15.2");
    record.versionId = "openshift-v4.16.1";
    expect((await plan()).action).toBe("none");
    await expect(plan({ version: "4.15.9" })).rejects.toThrow("cannot be downgraded");
    await expect(plan({ version: "4.18.0" })).rejects.toThrow("Available in its channel: 4.17.3");
    await apply({ version: "4.17.3" });
    expect(record.versionId).toBe("openshift-v4.17.3");
  });

  test("leaves a recurring schedule alone, and any policy when something else changes", async () => {
    const { record, apply } = await at("4.15.2", { holdUpgrades: true });
    policy(record, "weekly", { schedule_type: "automatic", version: "4.15.10" });
    policy(record, "friday", { version: "4.15.9", next_run: "2999-01-01T00:00:00Z" });
    await apply({ properties: { ...creator, a: "1" } });
    expect([...record.upgrades.keys()]).toEqual(["weekly", "friday"]);
    await apply({ version: "4.15.9" });
    expect([...record.upgrades.keys()]).toEqual(["weekly", expect.not.stringMatching("friday")]);
  });

  test("moves between channels, but not together with its version", async () => {
    const { apply, plan } = await at("4.15.9");
    await expect(plan({ channel: "fast-4.16", version: "4.16.1" })).rejects.toThrow(
      "cannot change in one apply",
    );
    expect((await apply({ channel: "fast-4.16" })).state.channel_group).toBe("fast");
    expect((await apply({ channel_group: "stable" })).state.channel).toBe("stable-4.15");
  });
});
