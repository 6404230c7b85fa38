variable "cluster_id" {
  type = string
}

resource "ocm_machine_pool" "example" {
  cluster      = var.cluster_id
  name         = "batch"
  machine_type = "r5.xlarge"
  replicas     = 3

  labels = { workload = "batch" }
  taints = [{ key = "workload", value = "batch", effect = "NoSchedule" }]
}
