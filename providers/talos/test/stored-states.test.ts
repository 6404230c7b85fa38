// The keys in these states were made for them, and no node has ever trusted one.
import { testStoredStates } from "../../../test/support/stored-states.js";
import { parseKubeconfig } from "../api/kubeconfig.js";
import { kubeconfigAttributes } from "../common/kubeconfig-schema.js";
import { issueKubeconfig } from "../simulator/kubeconfig.js";
import { readNodeConfig } from "../simulator/node-config.js";
import { entry, openLab } from "./fixtures/lab.js";

testStoredStates({
  folder: new URL("fixtures/states/", import.meta.url),
  providers: { talos: entry, "tensor5/talos": entry },
  async start({ recording }) {
    const { site, admin, config } = await openLab();
    const node = await site.addNode();
    // A plan needs no node that answers.
    if (!recording) node.powerOff();
    const kubeconfig = parseKubeconfig(
      await issueKubeconfig(readNodeConfig(config("controlplane")), Date.now()),
    );
    const variables = { ...admin, endpoint: node.endpoint };
    return {
      variables,
      placeholders: { ...variables, ...kubeconfigAttributes(kubeconfig) },
      close: () => site.close(),
    };
  },
});
