variable "cluster_id" {
  type = string
}

resource "rhcs_hcp_cluster_autoscaler" "shop" {
  cluster                 = var.cluster_id
  max_node_provision_time = "20m"
  resource_limits         = { max_nodes_total = 30 }
}
