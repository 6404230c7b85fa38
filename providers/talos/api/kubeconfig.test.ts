import { expect, it } from "vitest";
import { parseKubeconfig } from "./kubeconfig.js";

it("names what a kubeconfig lacks, and never quotes it", () => {
  expect(() => parseKubeconfig("clusters: [{cluster: {server: x}}]")).toThrow(
    "has no certificate-authority-data",
  );
  expect(() => parseKubeconfig("client-key-data: [secret")).toThrow(
    /^The node's kubeconfig cannot be read: it is not valid YAML: a list in \[ \] or a mapping in \{ \} is not closed, or is indented no deeper than its key, on line 1\.$/,
  );
});
