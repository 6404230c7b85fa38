variable "machine_secrets" {
  description = "As a secret store gives them back."
  type        = any
  ephemeral   = true
}

ephemeral "talos_client_configuration" "admin" {
  cluster_name    = "example"
  machine_secrets = var.machine_secrets
  endpoints       = ["10.0.0.10"]
}
