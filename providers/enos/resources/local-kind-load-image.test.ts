import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import { harness } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import plugin from "../index.js";
import { standInKind } from "../test/fixtures/kind.js";
import { localKindLoadImage } from "./local-kind-load-image.js";

const vault = { cluster_name: "test", image: "vault", tag: "1" };
const tar = (files) =>
  createTar(
    Object.entries({ "blobs/layer": "x".repeat(5000), ...files }).map(([name, json]) => ({
      name,
      data: JSON.stringify(json),
    })),
  );
const oci = (name) => ({
  "index.json": { manifests: [{}, { annotations: { "io.containerd.image.name": name } }] },
});

async function setUp() {
  const kind = await standInKind();
  onTestFinished(kind.close);
  const cluster = kind.add("test", ["worker", "external-load-balancer", "control-plane"]);
  const archive = join(kind.folder, "an image.tar");
  return { kind, cluster, archive, load: harness(plugin).resource(localKindLoadImage) };
}

it("loads an image from Docker, and again when its tag changes or its cluster is gone", async () => {
  const { kind, cluster, load } = await setUp();
  const { state } = await load.apply(vault);
  expect(state.id).toMatch(/^test-\d+$/);
  expect(state.loaded_images).toEqual({
    repository: "vault",
    tag: "1",
    nodes: ["test-control-plane", "test-worker"],
  });
  expect(cluster.images).toEqual(["vault:1"]);
  expect((await load.plan({ ...vault, tag: "2" })).action).toBe("replace");
  kind.clusters.clear();
  expect((await load.plan(vault)).action).toBe("create");
});

it.each([
  ["vault", tar({ repositories: { vault: { 1: "abc" } }, ...oci("docker.io/library/vault:1") }), "vault"],
  ["vault", tar(oci("docker.io/library/vault:1")), "docker.io/library/vault"],
  ["hashicorp/vault", tar(oci("docker.io/hashicorp/vault:1")), "docker.io/hashicorp/vault"],
  ["localhost:5000/vault", tar(oci("localhost:5000/vault:1")), "localhost:5000/vault"],
  [
    "docker.io/a/b",
    gzipSync(tar({ "./manifest.json": [{ RepoTags: null }, { RepoTags: ["a/b:1"] }] })),
    "a/b",
  ],
])("finds %s in an archive (%#)", async (image, bytes, repository) => {
  const { cluster, archive, load } = await setUp();
  writeFileSync(archive, bytes);
  const { state } = await load.apply({ ...vault, image, archive });
  expect(state.loaded_images).toMatchObject({ repository, tag: "1" });
  expect(cluster.images).toEqual([archive]);
});

it.each([
  [tar(oci("docker.io/library/vault:2")), "does not hold vault:1. It holds docker.io/library/vault:2."],
  [tar({}), "It holds no named image."],
  [tar(oci("vault:1")).subarray(0, 3000), "cannot be read as an archive"],
  [Buffer.from("text".repeat(400)), "cannot be read as an archive"],
  [undefined, "ENOENT"],
])("loads nothing from an archive that lacks the image (%#)", async (bytes, message) => {
  const { cluster, archive, load } = await setUp();
  if (bytes) writeFileSync(archive, bytes);
  await expect(load.apply({ ...vault, archive })).rejects.toThrow(message);
  expect(cluster.images).toEqual([]);
});

it("names what is missing or wrong", async () => {
  const { load } = await setUp();
  await expect(load.apply({ ...vault, cluster_name: "other" })).rejects.toThrow('no cluster named "other"');
  await expect(load.apply({ ...vault, tag: "2" })).rejects.toThrow("no image vault:2");
  await expect(load.plan({ ...vault, image: "--help" })).rejects.toThrow("starts with a letter or a digit");
});
