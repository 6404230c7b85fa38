variable "ocm_client_secret" {
  type      = string
  sensitive = true
}

provider "ocm" {
  client_id     = "my-service-account"
  client_secret = var.ocm_client_secret
}
