resource "prodvana_managed_k8s_runtime" "staging" {
  name           = "staging"
  config_path    = "~/.kube/config"
  config_context = "staging"
  labels         = [{ label = "env", value = "staging" }]
  agent_env      = { HTTPS_PROXY = "http://proxy.example.com:3128" }
}
