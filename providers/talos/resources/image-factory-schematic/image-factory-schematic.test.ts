import { Unknown } from "terrasmith";
import { assertNoSecrets, harness, secretMarker } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import { serveHttp } from "../../../shared/simulator/http-server.js";
import plugin from "../../index.js";
import { PLAIN, withFactory } from "../../test/fixtures/factory.js";
import { failure, skipPauses } from "../../test/fixtures/lab.js";
import { imageFactorySchematic } from "./index.js";

const ARGUMENTS = "customization:\n  extraKernelArgs:\n    - noapic\n    - nolapic\n";
const ARGUMENTS_ID = "9cba8e32753f91a16c1837ab8abf356af021706ef284aef07380780177d9a06c";

async function setUp() {
  const { factory, h } = await withFactory();
  return { factory, h, schematic: h.resource(imageFactorySchematic) };
}

// The IDs are those that the Image Factory's own tests expect, or the hash of what its Go package writes.
it.each([
  [undefined, PLAIN],
  ["", PLAIN],
  ["# nothing yet\n", PLAIN],
  ["customization: {}", PLAIN],
  [
    'customization: {meta: [{key: 10, value: "a: b\\nc: d\\n"}]}',
    "80b56ba703c28fd18aac2c9a144d429b7c37adb17a082146f143917ec85afe38",
  ],
  [ARGUMENTS, ARGUMENTS_ID],
  [`\uFEFF${ARGUMENTS.replace(/^/gm, "\t").replaceAll("\n", "\r\n")}`, ARGUMENTS_ID],
  [
    "customization: {meta: [{key: 0xa, value: foo}]}",
    "d308a2a5ee2277bed5fbaa104fcbc8d59122abfa737df987a95b4ca763459a7f",
  ],
  [
    "overlay: {name: rpi_generic, image: siderolabs/sbc-raspberrypi}",
    "ee21ef4a5ef808a9b7484cc0dda0f25075021691c8c09a276591eedb638ea1f9",
  ],
  [
    "customization: {secureboot: {includeWellKnownCertificates: true}}",
    "fa8e05f142a851d3ee568eb0a8e5841eaf6b0ebc8df9a63df16ac5ed2c04f3e6",
  ],
  [
    "customization: {diskImage: {sectorSize: 4096}}",
    "92833e9ddd9bb9e11b2464fa5525429f01866306d52ebd882ee08d7918f6d1ea",
  ],
])("gives %j the factory's ID", async (text, id) => {
  const { h, schematic } = await setUp();
  expect((await schematic.apply({ schematic: text })).state.id).toBe(id);
  expect(h.warnings).toEqual([]);
});

it.each([
  [ARGUMENTS, '{"customization": {"extraKernelArgs": ["noapic", "nolapic"]}}', "none"],
  [
    ARGUMENTS,
    `# why\n${ARGUMENTS}  systemExtensions: {officialExtensions: []}\n  bootloader: None\n`,
    "none",
  ],
  ["customization: {meta: [{key: 0xa, value: 1}]}", 'customization: {meta: [{value: "1", key: 10}]}', "none"],
  ["overlay: {name: a, options: {b: c, d: 1}}", 'overlay: {options: {"d": 1, "b": "c"}, name: "a"}', "none"],
  ["overlay: {name: a, options: {d: 1}}", 'overlay: {name: a, options: {d: "1"}}', "update"],
  [ARGUMENTS, "customization: {extraKernelArgs: [nolapic, noapic]}", "update"],
  [ARGUMENTS, undefined, "update"],
])("plans from %j to %j: %s, as the factory's IDs agree", async (before, after, action) => {
  const { h, schematic } = await setUp();
  const first = await schematic.apply({ schematic: before });
  const second = await schematic.apply({ schematic: after });
  const afresh = await h.resource(imageFactorySchematic).apply({ schematic: after });
  expect(second).toMatchObject({ action, state: { id: afresh.state.id } });
  expect(first.state.id === afresh.state.id).toBe(action === "none");
});

it("keeps the ID known, and calls nothing, between no schematic and an empty one", async () => {
  const { factory, schematic } = await setUp();
  await schematic.apply({});
  for (const text of ["customization: {}", undefined]) {
    expect((await schematic.plan({ schematic: text })).planned.id).toBe(PLAIN);
    await schematic.apply({ schematic: text });
  }
  await schematic.destroy();
  expect(factory.faults.requests).toEqual(["POST /schematics"]);
});

it("keeps the ID when a text that was unknown at plan turns out to be a respelling", async () => {
  const { schematic } = await setUp();
  await schematic.apply({ schematic: ARGUMENTS });
  const { state } = await schematic.apply(
    { schematic: `${ARGUMENTS}\n` },
    { atPlan: { schematic: Unknown } },
  );
  expect(state.id).toBe(ARGUMENTS_ID);
});

it("plans nothing for a stored schematic, even one that it cannot read, while the factory is unknown", async () => {
  const schematic = harness(plugin, { config: { image_factory_url: Unknown } }).resource(
    imageFactorySchematic,
  );
  await schematic.restore({ id: PLAIN, schematic: "a: [" });
  expect((await schematic.plan({ schematic: "a: [" })).action).toBe("none");
});

it("warns of a key that it does not know, and leaves it out if the factory refuses it", async () => {
  const { h, factory, schematic } = await setUp();
  const { state } = await schematic.apply({ schematic: `${ARGUMENTS}  systemExtension: {}\n---\nowner: me` });
  expect(state.id).toBe(ARGUMENTS_ID);
  expect(factory.requests.map(({ text }) => text.includes("systemExtension"))).toEqual([true, false]);
  expect(h.warnings.join()).toMatch(
    /not known here: customization.systemExtension.*only the first.*registered without/s,
  );
});

it.each([
  ["customization: {extraKernelArgs: noapic}", "customization.extraKernelArgs must be a list"],
  ["customization: {meta: [{key: 256}]}", "customization.meta[0].key must be a whole number from 0 to 255"],
  ["customization: {bootloader: lilo}", "must be none, dual-boot, sd-boot or grub"],
  ["schematic.yaml", "it must be a mapping"],
  ["a: b\nc: [", "line 2"],
])("refuses %j at plan", async (text, message) => {
  const { schematic } = await setUp();
  expect(await failure(schematic.plan({ schematic: text }))).toContain(message);
});

it("logs in with the URL's user, and shows neither the password nor an embedded configuration", async () => {
  const [password, token] = [secretMarker("password"), secretMarker("token")];
  const { factory } = await withFactory({ login: `me:${password}` });
  const echo = await serveHttp({
    handle: ({ text, headers }) => ({
      status: 400,
      headers: { "content-type": "text/plain" },
      body: `${text} ${headers.authorization}`,
    }),
  });
  onTestFinished(() => echo.close());
  const config = { schematic: `customization:\n  embeddedMachineConfiguration: |\n    token: ${token}\n` };
  const apply = (url) =>
    harness(plugin, { config: { image_factory_url: url } })
      .resource(imageFactorySchematic)
      .apply(config);
  const loggedIn = (url) => url.replace("//", `//me:${encodeURIComponent(password)}@`);

  expect(await failure(apply(factory.url))).toContain("401: a login is needed. Check the user and password");
  expect(factory.schematics.get((await apply(loggedIn(factory.url))).state.id)).toContain(token);
  assertNoSecrets([password, token], {
    echoed: await failure(apply(loggedIn(echo.url))),
    mistyped: await failure(apply(loggedIn(echo.url).replace("http", "htp"))),
  });
});

it("outlasts a factory that is briefly away", async () => {
  const { factory, schematic } = await setUp();
  skipPauses();
  factory.faults.inject({ kind: "server-error" });
  expect((await schematic.apply({})).state.id).toBe(PLAIN);
});
