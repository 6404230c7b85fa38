variable "cluster_id" {
  type = string
}

resource "rhcs_cluster_wait" "billing" {
  cluster = var.cluster_id
  timeout = 90
}
