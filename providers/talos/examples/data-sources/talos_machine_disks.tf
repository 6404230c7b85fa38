resource "talos_machine_secrets" "this" {}

data "talos_machine_disks" "fast" {
  client_configuration = talos_machine_secrets.this.client_configuration
  node                 = "10.0.0.11"
  selector             = "disk.transport == 'nvme' && disk.size > 100u * GB"
}

output "install_disk" {
  value = data.talos_machine_disks.fast.disks[0].dev_path
}
