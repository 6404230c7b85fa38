resource "anthos_cluster_membership" "edge" {
  hub_project_id = "my-project"
  cluster_name   = "edge"
  k8s_context    = "edge-admin"
}
