resource "talos_machine_secrets" "cluster" {}

# terraform apply -invoke=action.talos_etcd_snapshot.now
action "talos_etcd_snapshot" "now" {
  config {
    node                    = "10.5.0.2"
    client_configuration_wo = talos_machine_secrets.cluster.client_configuration
    path                    = "backups/etcd.snapshot"
  }
}
