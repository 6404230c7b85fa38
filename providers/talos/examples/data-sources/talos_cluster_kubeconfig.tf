resource "talos_machine_secrets" "cluster" {}

data "talos_cluster_kubeconfig" "admin" {
  node                 = "10.5.0.2"
  client_configuration = talos_machine_secrets.cluster.client_configuration
}

output "kubeconfig" {
  value     = data.talos_cluster_kubeconfig.admin.kubeconfig_raw
  sensitive = true
}
