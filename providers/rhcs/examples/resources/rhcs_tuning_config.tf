variable "cluster_id" {
  type = string
}

resource "rhcs_tuning_config" "writeback" {
  cluster = var.cluster_id
  name    = "writeback"

  spec = jsonencode({
    profile   = [{ name = "writeback", data = "[main]\ninclude=openshift-node\n[sysctl]\nvm.dirty_ratio=40\n" }]
    recommend = [{ profile = "writeback", priority = 20 }]
  })
}
