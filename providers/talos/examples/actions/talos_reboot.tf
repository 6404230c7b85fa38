resource "talos_machine_secrets" "cluster" {}

# terraform apply -invoke=action.talos_reboot.all
action "talos_reboot" "all" {
  config {
    nodes                   = ["10.5.0.2", "10.5.0.3", "10.5.0.4", "10.5.0.5"]
    client_configuration_wo = talos_machine_secrets.cluster.client_configuration
  }
}
