import { startIam } from "../../shared/ocm/simulator/iam.js";
import { startOcm } from "../../shared/ocm/simulator/server.js";
import type { Simulation } from "../../shared/simulator/simulation.js";

/** Starts the stand-in for `terrasmith simulate rhcs`. */
export async function simulate(): Promise<Simulation> {
  const ocm = await startOcm({ installTime: 500, uninstallTime: 200, upgradeTime: 500 });
  // A new cluster's roles are looked up in IAM, which must not be the real one.
  const iam = await startIam();
  return {
    env: {
      RHCS_URL: ocm.url,
      RHCS_TOKEN_URL: ocm.tokenUrl,
      RHCS_TOKEN: ocm.sso.accessToken(),
      RHCS_TRUSTED_CAS: ocm.ca,
      ...iam.env,
    },
    variables: { admin_password: "Simulated-Passw0rd" },
    async close() {
      await Promise.all([ocm.close(), iam.close()]);
    },
  };
}
