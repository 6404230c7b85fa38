import { simulate } from "../../providers/talos/simulator/index.js";
import type { Setting } from "./subjects.js";

const variables = `
  variable "talos_nodes" { type = list(object({ address = string, endpoint = string })) }
  variable "talos_cluster_endpoint" {}`;

const cluster = `
  resource "talos_machine_secrets" "this" { talos_version = "v1.12" }
  data "talos_machine_configuration" "of" {
    for_each           = toset(["controlplane", "worker"])
    cluster_name       = "bench"
    cluster_endpoint   = var.talos_cluster_endpoint
    machine_type       = each.key
    machine_secrets    = talos_machine_secrets.this.machine_secrets
    talos_version      = "v1.12"
    kubernetes_version = "1.35.2"
    config_patches     = [yamlencode({ machine = { install = { disk = "/dev/sda", image = "ghcr.io/siderolabs/installer:v1.12.6" } } })]
  }`;

const role = 'count.index < 3 ? "controlplane" : "worker"';

const nodes = (credentials: string, input: string): string => `
  resource "talos_machine_configuration_apply" "node" {
    count                       = length(var.talos_nodes)
    node                        = var.talos_nodes[count.index].address
    endpoint                    = var.talos_nodes[count.index].endpoint
    client_configuration        = ${credentials}
    machine_configuration_input = ${input}
    config_patches = [yamlencode({ apiVersion = "v1alpha1", kind = "HostnameConfig", hostname = "node-\${count.index}", auto = "off" })]
  }`;

/** Nodes alone, whose configurations were generated elsewhere. A worker answers only once it has a control plane. */
export async function talosApply(count: number, _folder: string, generate: Generate): Promise<Setting> {
  const simulation = await simulate({ nodes: count });
  const made = await generate({
    ...simulation,
    hcl: `${variables}${cluster}
      output "made" {
        sensitive = true
        value     = { credentials = talos_machine_secrets.this.client_configuration, of = { for role, made in data.talos_machine_configuration.of : role => made.machine_configuration } }
      }`,
  });
  return {
    ...simulation,
    variables: { ...simulation.variables, made },
    hcl: `${variables}
      variable "made" { type = object({ credentials = map(string), of = map(string) }) }
      ${nodes("var.made.credentials", `var.made.of[${role}]`)}`,
  };
}

/** Applies a configuration that is not measured, and gives its one output as JSON. */
export type Generate = (setting: Setting) => Promise<string>;

/** A whole cluster, from its secrets to its kubeconfig. The first three nodes are control planes. */
export async function talosModule(count: number): Promise<Setting> {
  const credentials = "talos_machine_secrets.this.client_configuration";
  const first = `
    node                 = var.talos_nodes[0].address
    endpoint             = var.talos_nodes[0].endpoint
    client_configuration = ${credentials}`;
  return {
    ...(await simulate({ nodes: count })),
    hcl: `${variables}${cluster}
      ${nodes(credentials, `data.talos_machine_configuration.of[${role}].machine_configuration`)}
      data "talos_client_configuration" "this" {
        cluster_name         = "bench"
        client_configuration = ${credentials}
        endpoints            = slice(var.talos_nodes[*].address, 0, 3)
      }
      resource "talos_machine_bootstrap" "this" {
        depends_on = [talos_machine_configuration_apply.node]${first}
      }
      resource "talos_cluster_kubeconfig" "this" {
        depends_on = [talos_machine_bootstrap.this]${first}
      }`,
  };
}
