variable "cluster_id" {
  type = string
}

resource "rhcs_group_membership" "operator" {
  cluster = var.cluster_id
  group   = "dedicated-admins"
  user    = "operator"
}
