import { inject } from "vitest";
import { faultSuite } from "../../../test/faults/suite.js";
import plugin from "../index.js";
import { localKindCluster } from "../resources/local-kind-cluster.js";
import { localKindLoadImage } from "../resources/local-kind-load-image.js";
import { entry } from "./fixtures/harness.js";
import { standInKind } from "./fixtures/kind.js";

// To a command, every refusal is the same failure.
const shared = { plugin, entry, sample: inject("quick") ? 3 : 20, without: ["throttle", "expired", "html"] };

faultSuite({
  ...shared,
  type: "enos_local_kind_cluster",
  resource: localKindCluster,
  sampleCli: true,
  async start() {
    const kind = await standInKind();
    return {
      ...kind,
      create: { name: "test", kubeconfig_path: "one" },
      update: { name: "test", kubeconfig_path: "two" },
      objects: () => [...kind.clusters].map(([name, { files }]) => `${name} in ${[...files].at(-1)}`),
      importId: () => "test",
    };
  },
  expected: { create: ["test in one"], update: ["test in two"], delete: [] },
});

faultSuite({
  ...shared,
  type: "enos_local_kind_load_image",
  resource: localKindLoadImage,
  async start() {
    const kind = await standInKind();
    const { images } = kind.add("test");
    return {
      ...kind,
      create: { cluster_name: "test", image: "vault", tag: "1" },
      objects: () => [...images],
    };
  },
  expected: { create: ["vault:1"], delete: ["vault:1"] },
});
