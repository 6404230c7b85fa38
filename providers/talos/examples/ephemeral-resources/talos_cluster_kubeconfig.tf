variable "machine_secrets" {
  description = "As a secret store gives them back."
  type        = any
  ephemeral   = true
}

ephemeral "talos_cluster_kubeconfig" "admin" {
  cluster_name    = "example"
  machine_secrets = var.machine_secrets
  endpoint        = "https://10.0.0.10:6443"

  # To rotate the certificate, move this time forward.
  not_before = "2026-01-01T00:00:00Z"
  crt_ttl    = "43800h"
}
