variable "client_configuration" {
  type      = object({ ca_certificate = string, client_certificate = string, client_key = string })
  ephemeral = true
}

ephemeral "talos_cluster_health" "booted" {
  client_configuration   = var.client_configuration
  endpoints              = ["10.0.0.11"]
  control_plane_nodes    = ["10.0.0.11"]
  skip_kubernetes_checks = true
  timeout                = "30m"
}
