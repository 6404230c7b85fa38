resource "talos_machine_secrets" "cluster" {}

data "talos_client_configuration" "admin" {
  cluster_name         = "example"
  client_configuration = talos_machine_secrets.cluster.client_configuration
  endpoints            = ["10.0.0.10"]
}

output "talosconfig" {
  value     = data.talos_client_configuration.admin.talos_config
  sensitive = true
}
