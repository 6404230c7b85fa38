variable "service_account_key" {
  type      = string
  sensitive = true
}

resource "anthos_gke_connect_agent" "edge" {
  project              = "my-project"
  cluster_name         = "edge"
  k8s_context          = "edge-admin"
  gcp_sa_key           = var.service_account_key
  wait_until_available = true
}
