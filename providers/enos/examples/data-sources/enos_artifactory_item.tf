variable "artifactory_token" {
  type      = string
  sensitive = true
}

data "enos_artifactory_item" "vault" {
  host       = "https://artifacts.example.com/artifactory"
  token      = var.artifactory_token
  repo       = "builds-*"
  name       = "vault_*_linux_amd64.zip"
  properties = { commit = "4f2a9c1" }
}
