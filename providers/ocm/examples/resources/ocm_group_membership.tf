variable "cluster_id" {
  type = string
}

resource "ocm_group_membership" "example" {
  cluster = var.cluster_id
  group   = "dedicated-admins"
  user    = "admin"
}
