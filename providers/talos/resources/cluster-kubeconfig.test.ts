import { Unknown } from "terrasmith";
import { assertNoSecrets, harness } from "terrasmith/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import plugin from "../index.js";
import { certify } from "../simulator/pki.js";
import { failure, lab } from "../test/fixtures/lab.js";
import { parsed } from "../test/fixtures/talosctl.js";
import { clusterKubeconfig } from "./cluster-kubeconfig.js";

const HOUR = 3_600_000;

async function issued(more = {}) {
  const opened = await lab();
  const node = await opened.controlPlane(more);
  const h = harness(plugin);
  const settings = { node: node.endpoint, client_configuration: opened.encoded };
  const kubeconfig = h.resource(clusterKubeconfig);
  return { ...opened, h, node, settings, kubeconfig, state: (await kubeconfig.apply(settings)).state };
}

function passHours(hours: number): void {
  vi.setSystemTime(Date.now() + hours * HOUR);
  onTestFinished(() => void vi.useRealTimers());
}

it("keeps one kubeconfig through new credentials and a new address", async () => {
  const { node, settings, kubeconfig, state, authority, encoded } = await issued();
  const [{ clusters, users }] = parsed(state.kubeconfig_raw);
  expect(state).toMatchObject({ id: "demo", endpoint: node.endpoint, certificate_renewal_duration: "720h" });
  expect(state.kubernetes_client_configuration).toEqual({
    host: clusters[0].cluster.server,
    ca_certificate: clusters[0].cluster["certificate-authority-data"],
    client_certificate: users[0].user["client-certificate-data"],
    client_key: users[0].user["client-key-data"],
  });

  const { cert, key } = await certify({ subject: "O=os:admin", issuer: authority });
  const client_configuration = { ...encoded, client_certificate: btoa(cert), client_key: btoa(key) };
  const atPlan = { ...settings, client_configuration: Unknown };
  await kubeconfig.apply({ ...settings, client_configuration }, { atPlan });
  await kubeconfig.apply({
    ...settings,
    node: `localhost:${node.port}`,
    certificate_renewal_duration: "800h",
  });
  expect([kubeconfig.state.kubeconfig_raw, node.history]).toEqual([state.kubeconfig_raw, ["kubeconfig"]]);
});

it.each([
  ["a year's certificate in its last 720 hours", "8760h", 8039, 2],
  ["an 8-hour certificate in its last third", "8h", 5.2, 0.2],
])("renews %s, and keeps it if that fails", async (_, certLifetime, early, more) => {
  const { h, node, admin, settings, kubeconfig, state } = await issued({
    cluster: { adminKubeconfig: { certLifetime } },
  });
  passHours(early);
  expect((await kubeconfig.plan(settings)).action).toBe("none");
  passHours(more);
  node.refusals.Kubeconfig = [new GrpcStatus("PERMISSION_DENIED", "not authorized")];
  const message = await failure(kubeconfig.apply(settings));
  expect([message, kubeconfig.state]).toEqual([expect.stringContaining("os:admin"), state]);

  node.clockOffset = (early + more) * HOUR;
  const renewed = await kubeconfig.apply(settings);
  expect(renewed.action).toBe("update");
  expect(renewed.state.kubeconfig_raw).not.toBe(state.kubeconfig_raw);
  const keys = [state, renewed.state].map((one) => atob(one.kubernetes_client_configuration.client_key));
  assertNoSecrets([admin.key, ...keys], { output: [message, ...h.logs, ...h.warnings].join() });
});

it("renews at once when a wider margin makes it due", async () => {
  const { node, settings, kubeconfig } = await issued();
  passHours(7000);
  node.clockOffset = 7000 * HOUR;
  await kubeconfig.apply({ ...settings, certificate_renewal_duration: "2000h" });
  expect(node.history).toEqual(["kubeconfig", "kubeconfig"]);
});

it("follows a cluster that was built again with new secrets", async () => {
  const { kubeconfig, settings } = await issued();
  const { controlPlane, encoded } = await lab();
  const { endpoint } = await controlPlane({ cluster: { clusterName: "second" } });
  const atPlan = { ...settings, node: endpoint, client_configuration: Unknown };
  const { state } = await kubeconfig.apply({ node: endpoint, client_configuration: encoded }, { atPlan });
  expect([state.id, parsed(state.kubeconfig_raw)[0]["current-context"]]).toEqual(["second", "admin@second"]);
});

it("opens version 0 with no change, and refuses a wrong duration", async () => {
  const { h, settings, state } = await issued();
  const { certificate_renewal_duration: _, ...old } = state;
  const restored = h.resource(clusterKubeconfig);
  expect(await restored.restore(old, { version: 0 })).toEqual(state);
  expect((await restored.plan(settings)).action).toBe("none");
  await expect(restored.plan({ ...settings, certificate_renewal_duration: "30d" })).rejects.toThrow(
    "certificate_renewal_duration",
  );
});
