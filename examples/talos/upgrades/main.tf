# A cluster that is upgraded by changing talos_image and kubernetes_version. Its first three nodes are control
# planes, and any others are workers. `terrasmith simulate talos --nodes 5` sets the first two variables.
terraform {
  required_providers {
    talos = { source = "localhost/terrasmith/talos" }
  }
}

variable "talos_nodes" {
  type = list(object({ address = string, endpoint = string }))
}

variable "talos_cluster_endpoint" {
  type = string
}

variable "talos_image" {
  default = "ghcr.io/siderolabs/installer:v1.12.6"
}

variable "kubernetes_version" {
  default = "v1.34.1"
}

variable "dead_nodes" {
  type    = list(string)
  default = []
}

provider "talos" {
  max_unavailable_workers = 1
  dead_nodes              = var.dead_nodes
}

locals {
  nodes = {
    for index, node in var.talos_nodes : node.address => merge(node, { type = index < 3 ? "controlplane" : "worker" })
    if !contains(var.dead_nodes, node.address)
  }
  control_planes = [for node in local.nodes : node if node.type == "controlplane"]
}

resource "talos_machine_secrets" "cluster" {}

data "talos_machine_configuration" "of" {
  for_each = toset(["controlplane", "worker"])

  cluster_name       = "upgrades"
  cluster_endpoint   = var.talos_cluster_endpoint
  machine_type       = each.key
  machine_secrets    = talos_machine_secrets.cluster.machine_secrets
  talos_version      = "v1.12"
  kubernetes_version = var.kubernetes_version
  config_patches     = [yamlencode({ machine = { install = { image = var.talos_image } } })]
}

resource "talos_machine" "node" {
  for_each = local.nodes

  node                            = each.value.address
  endpoint                        = each.value.endpoint
  client_configuration            = talos_machine_secrets.cluster.client_configuration
  machine_configuration           = data.talos_machine_configuration.of[each.value.type].machine_configuration
  image                           = var.talos_image
  ignore_kubernetes_upgrade_drift = true
  on_destroy                      = { reset = true }
}

resource "talos_cluster" "this" {
  depends_on = [talos_machine.node]

  node                 = local.control_planes[0].address
  endpoint             = local.control_planes[0].endpoint
  control_plane_nodes  = local.control_planes[*].address
  client_configuration = talos_machine_secrets.cluster.client_configuration
  kubernetes_version   = var.kubernetes_version
}

# terraform apply -invoke=action.talos_etcd_snapshot.now
action "talos_etcd_snapshot" "now" {
  config {
    node                    = local.control_planes[0].address
    endpoint                = local.control_planes[0].endpoint
    client_configuration_wo = talos_machine_secrets.cluster.client_configuration
    path                    = "etcd.snapshot"
  }
}

# terraform apply -invoke=action.talos_reboot.all
action "talos_reboot" "all" {
  config {
    nodes                   = keys(local.nodes)
    endpoint                = local.control_planes[0].endpoint
    client_configuration_wo = talos_machine_secrets.cluster.client_configuration
  }
}
