data "prodvana_k8s_runtime" "example" {
  name = "staging"
}
