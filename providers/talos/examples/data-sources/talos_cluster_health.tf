variable "client_configuration" {
  type      = object({ ca_certificate = string, client_certificate = string, client_key = string })
  sensitive = true
}

data "talos_cluster_health" "this" {
  client_configuration = var.client_configuration
  endpoints            = ["10.0.0.11", "10.0.0.12", "10.0.0.13"]
  control_plane_nodes  = ["10.0.0.11", "10.0.0.12", "10.0.0.13"]
  worker_nodes         = ["10.0.0.21"]
  timeouts             = { read = "30m" }
}
