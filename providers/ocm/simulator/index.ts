import { startOcm } from "../../shared/ocm/simulator/server.js";
import type { Simulation } from "../../shared/simulator/simulation.js";

export async function simulate(): Promise<Simulation> {
  const ocm = await startOcm({ installTime: 500, uninstallTime: 200, upgradeTime: 500 });
  return {
    env: { OCM_URL: ocm.url, OCM_TOKEN: ocm.sso.accessToken() },
    variables: { admin_password: "Simulated-Passw0rd", ocm_trusted_cas: ocm.ca },
    close: () => ocm.close(),
  };
}
