variable "talosconfig" {
  type      = string
  sensitive = true
}

variable "worker_config" {
  type      = string
  sensitive = true
}

locals {
  admin = yamldecode(var.talosconfig).contexts.production
}

resource "talos_machine_configuration_apply" "worker" {
  node = "10.0.0.6"

  client_configuration = {
    ca_certificate     = local.admin.ca
    client_certificate = local.admin.crt
    client_key         = local.admin.key
  }

  machine_configuration_input = var.worker_config
  config_patches              = [yamlencode({ machine = { install = { disk = "/dev/nvme0n1" } } })]
}
