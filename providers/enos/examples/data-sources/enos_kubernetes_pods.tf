resource "enos_local_kind_cluster" "test" {
  name = "test"
}

data "enos_kubernetes_pods" "vault" {
  kubeconfig_base64  = enos_local_kind_cluster.test.kubeconfig_base64
  context_name       = enos_local_kind_cluster.test.context_name
  label_selectors    = ["app.kubernetes.io/name=vault"]
  expected_pod_count = 3
}

resource "enos_remote_exec" "status" {
  count     = 3
  transport = { kubernetes = data.enos_kubernetes_pods.vault.transports[count.index] }
  inline    = ["vault status"]
}
