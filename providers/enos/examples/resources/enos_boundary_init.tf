resource "enos_boundary_init" "controller" {
  bin_path    = "/opt/boundary/bin"
  config_path = "/etc/boundary"
  transport   = { ssh = { host = "10.0.0.5" } }
}
