import { inject } from "vitest";
import { faultSuite } from "../../../test/faults/suite.js";
import { startOcm } from "../../shared/ocm/simulator/server.js";
import plugin from "../index.js";
import { lives } from "./fixtures/lives.js";
import { entry } from "./fixtures/setup.js";

// The full run takes the larger sample.
const sample = inject("quick") ? 2 : 10;

for (const { type: resource, expected, trials, ...life } of lives) {
  async function start() {
    const ocm = await startOcm();
    const provider = (url) => ({ url, token_url: ocm.tokenUrl, token: ocm.sso.accessToken() });
    return { url: ocm.url, provider, close: ocm.close, ...life.start(ocm) };
  }
  faultSuite({ type: resource.name, plugin, resource, entry, start, expected, sample, ...trials });
}
