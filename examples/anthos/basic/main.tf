# Installs the Connect Agent in a cluster that is already registered with the GKE Hub.

terraform {
  required_providers {
    anthos = {
      source = "localhost/terrasmith/anthos"
    }
  }
}

variable "project" {
  description = "The Google Cloud project that holds the membership."
  type        = string
}

variable "membership" {
  description = "The cluster's name in the Hub."
  type        = string
}

variable "kubeconfig" {
  description = "The path of a kubeconfig whose current context is the cluster."
  type        = string
}

variable "service_account_key" {
  description = "The JSON key that the agent connects with."
  type        = string
  sensitive   = true
}

resource "anthos_gke_connect_agent" "this" {
  project              = var.project
  cluster_name         = var.membership
  k8s_config_file      = var.kubeconfig
  gcp_sa_key           = var.service_account_key
  wait_until_available = true
}

output "agent" {
  value = anthos_gke_connect_agent.this.id
}

output "cluster_uid" {
  value = anthos_gke_connect_agent.this.cluster_uid
}

output "status" {
  value = anthos_gke_connect_agent.this.status
}
