variable "cluster_id" {
  type = string
}

resource "rhcs_cluster_autoscaler" "billing" {
  cluster         = var.cluster_id
  resource_limits = { max_nodes_total = 30 }
  scale_down      = { enabled = true, unneeded_time = "20m" }
}
