resource "enos_boundary_start" "worker" {
  bin_path               = "/opt/boundary/bin"
  config_path            = "/etc/boundary"
  recording_storage_path = "/recordings"
  transport              = { ssh = { host = "10.0.0.5" } }
}
