variable "cluster_id" {
  type = string
}

variable "client_secret" {
  type      = string
  sensitive = true
}

resource "ocm_identity_provider" "example" {
  cluster = var.cluster_id
  name    = "company"

  openid = {
    issuer        = "https://login.example.com"
    client_id     = "openshift"
    client_secret = var.client_secret
    claims = {
      email              = ["email"]
      preferred_username = ["preferred_username"]
    }
  }
}
