# An application with two release channels, on a cluster whose agent the provider installs.
terraform {
  required_providers {
    prodvana = {
      source = "localhost/terrasmith/prodvana"
    }
  }
}

variable "kube_host" {
  type = string
}

variable "kube_ca_certificate" {
  type = string
}

variable "kube_token" {
  type      = string
  sensitive = true
}

resource "prodvana_managed_k8s_runtime" "main" {
  name                   = "main"
  host                   = var.kube_host
  cluster_ca_certificate = var.kube_ca_certificate
  token                  = var.kube_token
}

resource "prodvana_application" "shop" {
  name = "shop"
}

resource "prodvana_release_channel" "staging" {
  application = prodvana_application.shop.name
  name        = "staging"
  runtimes    = [{ runtime = prodvana_managed_k8s_runtime.main.name }]
}

resource "prodvana_release_channel" "production" {
  application = prodvana_application.shop.name
  name        = "production"
  runtimes    = [{ runtime = prodvana_managed_k8s_runtime.main.name }]

  release_channel_stable_preconditions = [{ release_channel = prodvana_release_channel.staging.name }]
  manual_approval_preconditions        = [{ name = "on-call" }]
}

output "namespace" {
  value = prodvana_release_channel.production.runtimes[0].k8s_namespace
}
