variable "cluster_id" {
  type = string
}

resource "rhcs_break_glass_credential" "on_call" {
  cluster             = var.cluster_id
  username            = "on-call"
  expiration_duration = "2h"
}

output "kubeconfig" {
  value     = rhcs_break_glass_credential.on_call.kubeconfig
  sensitive = true
}
