resource "enos_local_kind_cluster" "test" {
  name            = "test"
  kubeconfig_path = "${path.root}/kubeconfig"
}
