variable "cluster_id" {
  type = string
}

data "ocm_groups" "example" {
  cluster = var.cluster_id
}
