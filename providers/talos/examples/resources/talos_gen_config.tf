resource "talos_gen_config" "cluster" {
  cluster_name       = "production"
  cluster_endpoint   = "https://10.0.0.1:6443"
  talos_version      = "v1.12"
  install_image      = "ghcr.io/siderolabs/installer:v1.12.6"
  kubernetes_version = "1.35.2"

  config_patch_control_plane = [
    yamlencode({ cluster = { allowSchedulingOnControlPlanes = true } }),
  ]

  # The cluster's secrets exist nowhere else.
  lifecycle {
    prevent_destroy = true
  }
}
