variable "cluster_id" {
  type = string
}

data "rhcs_machine_pool" "worker" {
  cluster = var.cluster_id
  id      = "worker"
}
