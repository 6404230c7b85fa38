import { type LoopbackCertificates, loopbackCertificates } from "../../simulator/certificates.js";
import { Faults } from "../../simulator/faults.js";
import { type HttpRequest, type HttpResponse, serveHttp } from "../../simulator/http-server.js";
import { awsInquiryRoutes } from "./aws-inquiries.js";
import { catalogRoutes } from "./catalog.js";
import { clusterPartRoutes } from "./cluster-parts.js";
import { advance, clusterRoutes } from "./clusters.js";
import { errorBody, Refusal } from "./errors.js";
import { groupRoutes } from "./groups.js";
import { identityProviderRoutes } from "./identity-providers.js";
import { machinePoolRoutes } from "./machine-pools.js";
import type { Service, Settings } from "./model.js";
import { nodePoolRoutes } from "./node-pools.js";
import { organizationRoutes } from "./organization.js";
import { route } from "./router.js";
import { SingleSignOn } from "./sso.js";
import { upgradeRoutes } from "./upgrades.js";

export interface OcmSimulator extends Service {
  readonly url: string;
  readonly tokenUrl: string;
  /** Signs the certificate of the OpenID issuer, and that of the API when it speaks TLS. */
  readonly ca: string;
  readonly sso: SingleSignOn;
  readonly faults: Faults;
  /** Those to the API, without token requests. */
  readonly requests: HttpRequest[];
  close(): Promise<void>;
}

const routes = {
  ...catalogRoutes,
  ...clusterRoutes,
  ...upgradeRoutes,
  ...machinePoolRoutes,
  ...identityProviderRoutes,
  ...groupRoutes,
  ...nodePoolRoutes,
  ...clusterPartRoutes,
  ...organizationRoutes,
  ...awsInquiryRoutes,
};

const defaults: Settings = {
  installTime: 0,
  uninstallTime: 0,
  upgradeTime: 0,
  fixedProperties: [],
  pageCap: 5,
  echoAwsKeys: false,
  refuseSecondDelete: true,
};

/** Making them is most of the cost of a start, so the simulators of one process share them. */
let certificates: Promise<LoopbackCertificates> | undefined;

export async function startOcm(options: Partial<Settings> & { tls?: boolean } = {}): Promise<OcmSimulator> {
  certificates ??= loopbackCertificates();
  const { ca, server } = await certificates;
  const tls = options.tls ? server : undefined;
  const faults = new Faults();
  const sso = new SingleSignOn();
  const issuer = await serveHttp({ tls: { ...server, cert: server.cert + ca }, handle: () => ({}) });
  const service: Service = {
    settings: { ...defaults, ...options },
    clusters: new Map(),
    oidcUrl: issuer.url,
  };

  function handle(request: HttpRequest): HttpResponse {
    try {
      if (!sso.accepts(request.headers.authorization)) throw new Refusal(401, "The token is not valid");
      if (request.text && request.headers["content-type"] !== "application/json") {
        throw new Refusal(415, "The body must be JSON");
      }
      advance(service);
      return route(routes, service, request);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { status: error.status, json: errorBody(error.status, error.message, error.details) };
    }
  }

  const api = await serveHttp({ tls, faults, errorBody, handle });
  const tokens = await serveHttp({
    tls,
    faults,
    errorBody: (_status, message) => ({ error: "request_failed", error_description: message }),
    handle: (request) => sso.handle(request),
  });
  return {
    ...service,
    url: api.url,
    tokenUrl: `${tokens.url}/token`,
    ca,
    sso,
    faults,
    requests: api.requests,
    async close() {
      await Promise.all([api.close(), tokens.close(), issuer.close()]);
    },
  };
}
