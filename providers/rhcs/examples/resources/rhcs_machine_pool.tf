variable "cluster_id" {
  type = string
}

resource "rhcs_machine_pool" "batch" {
  cluster             = var.cluster_id
  name                = "batch"
  machine_type        = "r5.xlarge"
  autoscaling_enabled = true
  min_replicas        = 0
  max_replicas        = 6
  use_spot_instances  = true

  taints = [{ key = "batch", value = "true", schedule_type = "NoSchedule" }]
}
