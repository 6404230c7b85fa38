import { expect, test } from "vitest";
import { ChannelConfig } from "../api/generated/release_channel.js";
import { applicationData } from "../data-sources/application.js";
import { inProcess, undeclared } from "../test/fixtures/service.js";
import { application } from "./application.js";
import { releaseChannel } from "./release-channel.js";

async function start() {
  const { sim, h } = await inProcess();
  sim.addK8s("k8s");
  const addChannel = (name) =>
    h.resource(releaseChannel).apply({ application: "shop", name, runtimes: [{ runtime: "k8s" }] });
  return {
    sim,
    h,
    addChannel,
    app: h.resource(application),
    stored: () => sim.applications.stored.get("shop"),
  };
}

test("is created, changed, read, imported and destroyed", async () => {
  const { h, app, stored } = await start();
  const { state } = await app.apply({ name: "shop", description: "The shop" });
  const facts = { id: stored().id, version: "shop-1", description: "The shop", no_cleanup_on_delete: false };
  expect(state).toMatchObject(facts);
  expect(await h.read(applicationData, { name: "shop", description: "ignored" })).toMatchObject(facts);
  await app.verifyImport({ id: "shop" });

  expect((await app.apply({ name: "shop", no_cleanup_on_delete: true })).state).toMatchObject({
    id: facts.id,
    version: "shop-2",
  });
  expect(stored()).toMatchObject({ config: { noCleanupOnDelete: true }, metadata: { description: "" } });
  expect((await app.plan({ name: "store" })).action).toBe("replace");
  await app.verifyDestroy();
  await expect(h.read(applicationData, { name: "shop" })).rejects.toThrow(
    'Application "shop" does not exist',
  );
});

test("shows drift, and undoes it", async () => {
  const { app, stored } = await start();
  await app.apply({ name: "shop" });
  stored().metadata.description = "edited";
  stored().config.noCleanupOnDelete = true;
  expect(await app.refresh()).toMatchObject({ description: "edited", no_cleanup_on_delete: true });
  await app.apply({ name: "shop" });
  expect(stored()).toMatchObject({ config: { noCleanupOnDelete: false }, metadata: { description: "" } });
});

test("keeps its release channels, links and other settings through an update", async () => {
  const { app, stored, addChannel } = await start();
  await app.apply({ name: "shop" });
  await addChannel("staging");
  Object.assign(stored().config, undeclared(13));
  Object.assign(stored().metadata, undeclared(2));
  const channel = structuredClone(stored().channels.get("staging"));

  await app.apply({ name: "shop", description: "new", no_cleanup_on_delete: true });
  expect(Object.keys(stored().config._unknownFields)).toEqual([`${13 << 3}`]);
  expect(Object.keys(stored().metadata._unknownFields)).toEqual([`${2 << 3}`]);
  expect(stored().channels.get("staging")).toEqual(channel);
});

test("does not overwrite a release channel that is added while it updates", async () => {
  const { sim, app, stored } = await start();
  await app.apply({ name: "shop" });
  const config = { ...ChannelConfig.decode(new Uint8Array()), name: "late" };
  const onHit = () => sim.applications.configureChannel({ application: "shop", config });
  sim.faults.inject({ kind: "none", match: /GetApplicationConfig/, onHit });
  await expect(app.apply({ name: "shop", no_cleanup_on_delete: true })).rejects.toThrow("has changed since");
  await app.apply({ name: "shop", no_cleanup_on_delete: true });
  expect([...stored().channels.keys()]).toEqual(["late"]);
});

test("refuses a name that is in use, and an id as a name", async () => {
  const { sim, app, stored, addChannel } = await start();
  sim.addApplication("shop");
  await addChannel("staging");
  await expect(app.apply({ name: "shop" })).rejects.toThrow(/already exists.*import/s);
  await expect(app.import(stored().id)).rejects.toThrow('is the id of application "shop"');
  expect(stored().channels.size).toBe(1);
});
