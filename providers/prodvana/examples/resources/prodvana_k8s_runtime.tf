resource "prodvana_k8s_runtime" "example" {
  name   = "staging"
  labels = [{ label = "env", value = "staging" }]
}
