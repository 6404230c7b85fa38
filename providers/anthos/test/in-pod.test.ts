// Terraform runs in a pod, with no kubeconfig.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { agentConfig, membershipConfig } from "./fixtures/configurations.js";
import { simulated } from "./fixtures/simulated.js";

// Only the service account's folder is moved, since a test cannot write to /var/run.
vi.mock("../../shared/kubernetes/pod.js", async (original) => {
  const { findPod } = await original();
  return { findPod: (env) => findPod(env, process.env.ACCOUNT_FOLDER) };
});

function runIn({ port, ca, token }) {
  const folder = mkdtempSync(join(tmpdir(), "terrasmith-pod-"));
  onTestFinished(() => vi.unstubAllEnvs() && rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "token"), token);
  writeFileSync(join(folder, "ca.crt"), ca);
  vi.stubEnv("ACCOUNT_FOLDER", folder);
  vi.stubEnv("KUBERNETES_SERVICE_HOST", "127.0.0.1");
  vi.stubEnv("KUBERNETES_SERVICE_PORT", `${port}`);
}

test("manages the pod's own cluster, and never takes another pod's for that one rebuilt", async () => {
  const all = await simulated();
  const { h, here, there, contents, inHub } = all;
  const [membership, agent] = [all.membership(), all.agent()];
  const apply = async () => [
    (await membership.apply(membershipConfig())).action,
    (await agent.apply(agentConfig())).action,
  ];
  runIn(here);
  expect(await apply()).toEqual(["create", "create"]);

  runIn(there);
  expect(await apply()).toEqual(["none", "none"]);
  expect(h.warnings.join()).toContain("this pod's own cluster is another");
  await expect(membership.destroy()).rejects.toThrow("this pod's own cluster is another");
  expect([inHub().externalId, contents(there)]).toEqual([here.store.uid, []]);

  runIn(here);
  await agent.destroy();
  await membership.destroy();
  expect([inHub(), contents(here)]).toEqual([undefined, []]);
});
