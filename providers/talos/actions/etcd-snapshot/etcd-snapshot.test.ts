import { createHash, randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { hurry, openFleet, runs } from "../../test/fixtures/fleet.js";
import { etcdSnapshot } from "./index.js";

const data = randomBytes(4096);
const whole = Buffer.concat([data, createHash("sha256").update(data).digest()]);

async function setUp() {
  const { site, nodes, access } = await openFleet({ controlPlanes: 1, workers: 1 });
  const folder = mkdtempSync(join(tmpdir(), "snapshot-"));
  onTestFinished(() => site.close().then(() => rmSync(folder, { recursive: true })));
  hurry();
  const { h } = runs();
  const save = (name: string, node = nodes[0]) =>
    h.invoke(etcdSnapshot, { ...access(node), path: join(folder, name) });
  return { h, nodes, folder, save };
}

it("saves a private file, and starts again after a stream that ended early", async () => {
  const {
    nodes: [node],
    folder,
    save,
  } = await setUp();
  const streams = [[data], [whole.subarray(0, 10), whole.subarray(10, -5), whole.subarray(-5)]];
  node.condition.snapshot = () => streams.shift();
  expect((await save("new/etcd.db")).at(-1)).toMatch(/Saved 4128 bytes.*checksum fits/);
  const path = join(folder, "new/etcd.db");
  expect([readFileSync(path), statSync(path).mode & 0o777, readdirSync(join(folder, "new"))]).toEqual([
    whole,
    0o600,
    ["etcd.db"],
  ]);
});

it("leaves the old file whole, and nothing else, when it is interrupted", async () => {
  const {
    h,
    nodes: [node],
    folder,
    save,
  } = await setUp();
  writeFileSync(join(folder, "etcd.db"), "old");
  node.condition.snapshot = function* () {
    yield data;
    h.interrupt();
  };
  await expect(save("etcd.db")).rejects.toThrow("Interrupted");
  await expect.poll(() => readdirSync(folder)).toEqual(["etcd.db"]);
  expect(readFileSync(join(folder, "etcd.db"), "utf8")).toBe("old");
});

it("names the cause for a worker, and for a path that cannot be written", async () => {
  const { nodes, folder, save } = await setUp();
  await expect(save("etcd.db", nodes[1])).rejects.toThrow("only available on control plane nodes");
  writeFileSync(join(folder, "file"), "");
  await expect(save("file/etcd.db")).rejects.toThrow(/Cannot write the snapshot to .*(ENOTDIR|EEXIST)/s);
  expect(readdirSync(folder)).toEqual(["file"]);
});
