resource "talos_machine_secrets" "cluster" {}

# Bootstrap one control plane node, once it has its configuration. The others join it.
resource "talos_machine_bootstrap" "cluster" {
  node                 = "10.5.0.2"
  client_configuration = talos_machine_secrets.cluster.client_configuration
}
