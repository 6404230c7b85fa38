variable "cluster_id" {
  type = string
}

variable "operator_password" {
  type      = string
  sensitive = true
}

variable "github_secret" {
  type      = string
  sensitive = true
}

resource "rhcs_identity_provider" "local" {
  cluster  = var.cluster_id
  name     = "local"
  htpasswd = { users = [{ username = "operator", password = var.operator_password }] }
}

# Raising the version replaces the identity provider with one that has the new secret.
resource "rhcs_identity_provider" "github" {
  cluster = var.cluster_id
  name    = "github"

  github = {
    client_id                = "0a1b2c3d"
    client_secret_wo         = var.github_secret
    client_secret_wo_version = 1
    teams                    = ["example/platform"]
  }
}
