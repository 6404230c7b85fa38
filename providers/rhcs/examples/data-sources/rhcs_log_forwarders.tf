variable "cluster_id" {
  type = string
}

data "rhcs_log_forwarders" "shop" {
  cluster = var.cluster_id
}
