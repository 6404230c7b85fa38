resource "prodvana_runtime_link" "example" {
  name    = "staging"
  timeout = "5m"
}
