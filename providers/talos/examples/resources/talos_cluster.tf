resource "talos_machine_secrets" "cluster" {}

# Give it a depends_on of the machines, so that Talos is upgraded before Kubernetes.
resource "talos_cluster" "lab" {
  node                 = "10.5.0.2"
  control_plane_nodes  = ["10.5.0.2", "10.5.0.3", "10.5.0.4"]
  client_configuration = talos_machine_secrets.cluster.client_configuration
  kubernetes_version   = "v1.35.2"
}
