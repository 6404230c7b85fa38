variable "machine_secrets" {
  description = "As a secret store gives them back."
  type        = any
  ephemeral   = true
}

ephemeral "talos_machine_configuration" "worker" {
  cluster_name       = "example"
  cluster_endpoint   = "https://10.0.0.10:6443"
  machine_type       = "worker"
  machine_secrets    = var.machine_secrets
  talos_version      = "v1.13"
  kubernetes_version = "1.36.0"
}
