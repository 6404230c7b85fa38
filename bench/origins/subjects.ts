// What each provider is measured on: one configuration and one kind of service, for us and for the origin.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { simulate as simulateEnos } from "../../providers/enos/simulator/index.js";
import { simulate as simulateOcm } from "../../providers/ocm/simulator/index.js";
import { simulate as simulateProdvana } from "../../providers/prodvana/simulator/index.js";
import { serveConnectProxy } from "../../providers/shared/simulator/connect-proxy.js";
import type { Simulation } from "../../providers/shared/simulator/simulation.js";
import { type Generate, talosApply, talosModule } from "./talos.js";

/** A service that is running, and the configuration that fills it. */
export interface Setting extends Simulation {
  readonly hcl: string;
  /** Leads straight to the service, if `env` leads through a proxy. */
  readonly directEnv?: Simulation["env"];
}

export interface Subject {
  readonly provider: string;
  readonly name: string;
  /** The numbers of resources to measure. */
  readonly counts: readonly number[];
  /** The origin cannot reach a simulator to create anything, so it plans over the state that we wrote. */
  readonly takesOurState?: boolean;
  start(count: number, folder: string, generate: Generate): Promise<Setting>;
}

const counts = [1, 100];

const enos: Subject = {
  provider: "enos",
  name: "enos_remote_exec",
  counts,
  // It dials only port 22.
  takesOurState: true,
  start: async (count) => ({
    ...(await simulateEnos()),
    hcl: `
      variable "ssh_host" {}
      variable "ssh_user" {}
      variable "ssh_private_key" {}
      resource "enos_remote_exec" "a" {
        count       = ${count}
        environment = { INDEX = count.index }
        inline      = ["echo $INDEX"]
        transport   = { ssh = { host = var.ssh_host, user = var.ssh_user, private_key = var.ssh_private_key } }
      }`,
  }),
};

const ocm: Subject = {
  provider: "ocm",
  name: "ocm_cluster",
  counts,
  start: async (count) => ({
    ...(await simulateOcm()),
    hcl: `
      variable "ocm_trusted_cas" {}
      provider "ocm" { trusted_cas = var.ocm_trusted_cas }
      resource "ocm_cluster" "a" {
        count          = ${count}
        name           = "cluster-\${count.index}"
        product        = "osd"
        cloud_provider = "aws"
        cloud_region   = "us-east-1"
        wait           = false
      }`,
  }),
};

const prodvana: Subject = {
  provider: "prodvana",
  name: "prodvana_k8s_runtime",
  counts,
  async start(count, folder) {
    const { env, variables, close } = await simulateProdvana();
    // The origin dials only port 443, so both sides get there through a proxy.
    const proxy = await serveConnectProxy({ port: Number(env.PVN_APISERVER_URL?.split(":")[1]) });
    const SSL_CERT_FILE = join(folder, "ca.pem");
    writeFileSync(SSL_CERT_FILE, env.PVN_CA_CERTIFICATE ?? "");
    return {
      env: {
        ...env,
        PVN_APISERVER_URL: "proxied.localhost",
        PVN_ORG_SLUG: "bench",
        HTTPS_PROXY: proxy.url,
        NO_PROXY: "127.0.0.1",
        SSL_CERT_FILE,
      },
      directEnv: env,
      variables,
      close: async () => void (await Promise.all([proxy.close(), close()])),
      hcl: `
        resource "prodvana_k8s_runtime" "a" {
          count  = ${count}
          name   = "runtime-\${count.index}"
          labels = [{ label = "env", value = "staging" }]
        }`,
    };
  },
};

export const subjects: readonly Subject[] = [
  enos,
  ocm,
  prodvana,
  { provider: "talos", name: "talos_machine_configuration_apply", counts, start: talosApply },
  { provider: "talos", name: "a Talos module", counts: [23], start: talosModule },
];
