// What a plan says of a node: what will happen to it, and how it has drifted.
import { Unknown } from "terrasmith";
import { describe, expect, it } from "vitest";
import { ApplyMode } from "../api/generated/machine.js";
import { readyMadeCluster } from "../simulator/ready-made.js";
import {
  eventually,
  installer,
  kinds,
  kubernetesAt,
  LIVE,
  managedFleet,
  REBOOTING,
} from "./fixtures/fleet.js";

const rare = { tags: ["slow"] };
const one = { controlPlanes: 1 };

async function wipe(node) {
  node.reset({
    graceful: false,
    reboot: true,
    systemPartitionsToWipe: ["STATE", "EPHEMERAL"].map((label) => ({ label, wipe: true })),
  });
  await eventually(() => node.power === "on");
}

describe.each(Object.keys(kinds))("%s", (type) => {
  const { input } = kinds[type];
  // The two share most of this, so the quick run tries one.
  const options = type === "talos_machine" ? rare : {};

  it("says which settings change and whether the node reboots, and shows no value", async () => {
    const {
      nodes: [node],
      plan,
      said,
      newRun,
      events,
    } = await managedFleet(type, one);
    await plan(node, { machine: { ...LIVE.machine, ...REBOOTING.machine } });
    expect(said()).toMatch(
      /^Node 192.0.2.1 will reboot.\s+These settings change: machine.env.A, machine.nodeLabels.zone.\nThese need a reboot: machine.env.A.\n/,
    );
    expect(said()).not.toContain("secret-value");
    newRun();
    await plan(node, { machine: { install: { disk: "/dev/sda", image: installer("v1.13.0") } } });
    expect(said()).toMatch(
      /will be reconfigured while it runs.*machine.install.image.*does not upgrade node/s,
    );
    newRun();
    await plan(node, { [input]: Unknown });
    expect(said()).toContain("may reboot");
    newRun();
    expect([(await plan(node)).action, said(), events]).toEqual(["none", "", []]);
  });

  it("warns of another address for a control plane node, and of new secrets", options, async () => {
    const {
      nodes: [node],
      plan,
      said,
      newRun,
    } = await managedFleet(type, one);
    expect((await plan(node, { node: "192.0.2.9" })).action).toBe("update");
    expect(said()).toMatch(/old one is not reset: it still holds the cluster's keys.*unverified TLS/s);
    const { admin } = await readyMadeCluster("https://127.0.0.1:1");
    const other = {
      ca_certificate: btoa(admin.ca),
      client_certificate: btoa(admin.crt),
      client_key: btoa(admin.key),
    };
    for (const client_configuration of [Unknown, other]) {
      newRun();
      await plan(node, { client_configuration });
      expect(said()).toContain("will be locked out");
    }
    newRun();
    await plan(node, { client_configuration: undefined, client_configuration_wo: Unknown });
    expect(said()).toContain("will be locked out");
  });

  it.for(["refuses", "hangs"])(
    "keeps a node whose connection %s, and plans nothing for it",
    type === "talos_machine" ? {} : rare,
    async (how) => {
      const {
        nodes: [node],
        plan,
        said,
      } = await managedFleet(type, one);
      node.powerOff();
      node.condition.isSilent = how === "hangs";
      expect([(await plan(node)).action, said()]).toEqual([
        "none",
        expect.stringContaining("could not be checked for drift"),
      ]);
    },
  );

  describe.each(["stored", "write-only"])("with %s values", (form) => {
    // The quick run tries one form with each resource.
    const options = (form === "stored") === (type === "talos_machine") ? rare : {};
    const once = form === "stored" ? options : rare;

    async function managed(size = one) {
      const fleet = await managedFleet(type, size);
      const [node] = fleet.nodes.slice(-1);
      const { client_configuration } = fleet;
      const change = (more = {}) =>
        form === "stored"
          ? more
          : {
              client_configuration: undefined,
              client_configuration_wo: client_configuration,
              [input]: undefined,
              [`${input}_wo`]: fleet.config(node.type, more, more.kubernetes),
            };
      await fleet.apply(node, change());
      fleet.newRun();
      return {
        ...fleet,
        node,
        plan: (more?) => fleet.plan(node, change(more)),
        apply: (more?) => fleet.apply(node, change(more)),
      };
    }

    it("puts back what was edited or staged elsewhere", options, async () => {
      const { node, config, plan, apply, said } = await managed();
      node.apply(`# Only a comment.\n${config("controlplane")}`, ApplyMode.NO_REBOOT, false);
      expect((await plan()).action).toBe("none");
      for (const mode of [ApplyMode.NO_REBOOT, ApplyMode.STAGED]) {
        node.apply(config("controlplane", LIVE), mode, false);
        expect((await apply()).action).toBe("update");
        expect([node.config.text, node.staged]).toEqual([config("controlplane"), undefined]);
      }
      expect(said()).toMatch(
        /outside Terraform, and is put back.\nThese settings change: machine.nodeLabels.zone\./,
      );
    });

    it("configures a wiped node again after a warning, and it joins again", once, async () => {
      const { node, plan, apply, said, members } = await managed({ controlPlanes: 3 });
      await wipe(node);
      expect([(await plan()).action, said()]).toEqual([
        "update",
        expect.stringMatching(/maintenance mode.*unverified TLS/s),
      ]);
      await apply();
      await eventually(() => node.hasEtcd() && node.servesEtcd());
      expect(members()).toHaveLength(3);
    });

    it("leaves Kubernetes at the version that something else upgraded it to", once, async () => {
      const { node, config, plan, apply, said } = await managed();
      node.apply(config("controlplane", {}, "v1.35.0"), ApplyMode.NO_REBOOT, false);
      expect([(await plan()).action, said()]).toEqual([
        "none",
        expect.stringContaining("runs Kubernetes v1.35.0"),
      ]);
      await apply(LIVE);
      expect(node.config.text).toMatch(/zone.*kube-apiserver:v1.35.0/s);
      expect(node.config.text).not.toContain("v1.34");
      await expect(plan({ kubernetes: "v1.37.0" })).rejects.toThrow(
        /from v1.35.0 to v1.37.0.*skips a minor/s,
      );
      await apply({ kubernetes: "v1.35.3" });
      expect(node.config.text).toContain(kubernetesAt("v1.35.3").cluster.apiServer.image);
    });
  });

  it("warns of a downgrade of Kubernetes", rare, async () => {
    const { nodes, plan, said } = await managedFleet(type, one);
    await plan(nodes[0], { kubernetes: "v1.33.4" });
    expect(said()).toContain("Kubernetes on node 192.0.2.1 will be downgraded from v1.34.1 to v1.33.4.");
  });

  it("gives a wiped node the Kubernetes that its cluster was upgraded to since", rare, async () => {
    const { nodes, config, apply } = await managedFleet(type);
    for (const node of nodes) node.apply(config("controlplane", {}, "v1.35.0"), ApplyMode.NO_REBOOT, false);
    await wipe(nodes[2]);
    await apply(nodes[2]);
    expect(nodes[2].images).toEqual(nodes[0].images);
    expect(nodes[2].config.text).not.toContain("v1.34");
  });

  it("says that drift will reboot a node whose endpoint is not known yet", rare, async () => {
    const { nodes, config, plan, said } = await managedFleet(type, one);
    nodes[0].apply(config("controlplane", REBOOTING), ApplyMode.STAGED, false);
    nodes[0].config = nodes[0].staged;
    await plan(nodes[0], { endpoint: Unknown });
    expect(said()).toContain("Node 192.0.2.1 will reboot.");
  });

  it("sends nothing to a node that was wiped after the plan", options, async () => {
    const {
      nodes: [node],
      apply,
      site,
    } = await managedFleet(type, one);
    // Only the apply reads the boot ID, so this comes after the plan.
    site.faults.inject({ kind: "cut-before", match: /\/Read$/, at: 1, onHit: () => wipe(node) });
    await expect(apply(node, LIVE)).rejects.toThrow("which the plan did not know, so it was sent nothing");
    expect(node.config).toBeUndefined();
  });
});

describe("talos_machine_configuration_apply", () => {
  it("warns of a staged change until the node has rebooted", async () => {
    const {
      nodes: [node],
      apply,
      plan,
      said,
      newRun,
    } = await managedFleet("talos_machine_configuration_apply", one);
    const staged = { ...REBOOTING, apply_mode: "staged" };
    await apply(node, staged);
    newRun();
    expect([(await plan(node, staged)).action, said()]).toEqual([
      "none",
      expect.stringMatching(/still waits for its reboot.*machine.env.A/s),
    ]);
    node.reboot();
    await eventually(() => node.config.text.includes("env") && node.servesEtcd());
    newRun();
    expect([(await plan(node, staged)).action, said()]).toEqual(["none", ""]);
  });

  it("keeps a staged upgrade of Kubernetes when a further change is staged", rare, async () => {
    const { nodes, apply, plan, said, newRun } = await managedFleet("talos_machine_configuration_apply", one);
    const staged = { kubernetes: "v1.35.0", apply_mode: "staged" };
    await apply(nodes[0], staged);
    newRun();
    expect([(await plan(nodes[0], staged)).action, said()]).toEqual([
      "none",
      expect.stringMatching(/^Node 192.0.2.1 has a staged change.*cluster.apiServer.image/s),
    ]);
    await apply(nodes[0], { ...staged, ...LIVE });
    expect(nodes[0].staged.text).toMatch(/zone.*kube-apiserver:v1.35.0/s);
  });

  it("warns of another version of Talos", async () => {
    const {
      nodes: [node],
      plan,
      said,
    } = await managedFleet("talos_machine_configuration_apply", one);
    node.version = "v1.13.2";
    expect([(await plan(node)).action, said()]).toEqual([
      "none",
      expect.stringContaining("runs Talos v1.13.2, and ran v1.12.6"),
    ]);
  });
});
