variable "control_planes" {
  default = ["10.5.0.2", "10.5.0.3", "10.5.0.4"]
}

resource "talos_machine_secrets" "cluster" {}

data "talos_machine_configuration" "control_plane" {
  cluster_name       = "lab"
  cluster_endpoint   = "https://10.5.0.10:6443"
  machine_type       = "controlplane"
  machine_secrets    = talos_machine_secrets.cluster.machine_secrets
  talos_version      = "v1.12"
  kubernetes_version = "1.35.2"
}

# A new image upgrades the nodes one at a time. They need no depends_on between them.
resource "talos_machine" "control_plane" {
  for_each = toset(var.control_planes)

  node                            = each.key
  client_configuration            = talos_machine_secrets.cluster.client_configuration
  machine_configuration           = data.talos_machine_configuration.control_plane.machine_configuration
  image                           = "ghcr.io/siderolabs/installer:v1.12.6"
  ignore_kubernetes_upgrade_drift = true
  on_destroy                      = { reset = true }
}
