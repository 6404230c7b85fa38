variable "cluster_id" {
  type = string
}

resource "rhcs_log_forwarder" "archive" {
  cluster = var.cluster_id
  s3      = { bucket_name = "shop-logs", bucket_prefix = "control-plane/" }
  groups  = [{ id = "api" }]
}
