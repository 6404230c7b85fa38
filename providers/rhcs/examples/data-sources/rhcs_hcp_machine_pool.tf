variable "cluster_id" {
  type = string
}

data "rhcs_hcp_machine_pool" "workers" {
  cluster = var.cluster_id
  name    = "workers"
}
