variable "cluster_id" {
  type = string
}

resource "rhcs_hcp_default_ingress" "shop" {
  cluster          = var.cluster_id
  listening_method = "internal"
}
