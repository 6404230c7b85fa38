// The keys in these states were made for them, and no node has ever trusted one.
import { testStoredStates } from "../../test/support/stored-states.js";
import { parseKubeconfig } from "./api/kubeconfig.js";
import { entry, openLab } from "./fixtures/lab.js";
import { kubeconfigAttributes } from "./kubeconfig-schema.js";
import { issueKubeconfig } from "./simulator/kubeconfig.js";
import { readNodeConfig } from "./simulator/node-config.js";

testStoredStates({
  folder: new URL("fixtures/states/", import.meta.url),
  providers: { talos: entry, "tensor5/talos": entry },
  async start({ recording }) {
    const { site, admin, config } = await openLab();
    // A plan calls no node, so there is none unless a state is being recorded.
    const endpoint = recording ? (await site.addNode()).endpoint : "127.0.0.1:1";
    const kubeconfig = parseKubeconfig(
      await issueKubeconfig(readNodeConfig(config("controlplane")), Date.now()),
    );
    const variables = { ...admin, endpoint };
    return {
      variables,
      placeholders: { ...variables, ...kubeconfigAttributes(kubeconfig) },
      close: () => site.close(),
    };
  },
});
