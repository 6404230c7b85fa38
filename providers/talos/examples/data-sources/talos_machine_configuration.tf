resource "talos_machine_secrets" "cluster" {}

data "talos_machine_configuration" "control_plane" {
  cluster_name       = "example"
  cluster_endpoint   = "https://10.0.0.10:6443"
  machine_type       = "controlplane"
  machine_secrets    = talos_machine_secrets.cluster.machine_secrets
  talos_version      = "v1.13"
  kubernetes_version = "1.36.0"

  config_patches = [
    yamlencode({ machine = { install = { disk = "/dev/nvme0n1" } } }),
  ]
}
