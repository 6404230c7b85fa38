variable "cluster_id" {
  type = string
}

data "rhcs_groups" "shop" {
  cluster = var.cluster_id
}
