resource "talos_machine_secrets" "cluster" {
  talos_version = "v1.13"

  # New secrets would mean a new cluster.
  lifecycle {
    prevent_destroy = true
  }
}
