variable "cluster_id" {
  type = string
}

resource "rhcs_kubeletconfig" "many_processes" {
  cluster        = var.cluster_id
  name           = "many-processes"
  pod_pids_limit = 16384
}
