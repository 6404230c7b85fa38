# Registers a cluster with the GKE Hub and connects it. The agent's key reaches neither the plan nor the state.

terraform {
  required_version = ">= 1.11"

  required_providers {
    anthos = {
      source = "localhost/terrasmith/anthos"
    }
  }
}

variable "project" {
  description = "The Google Cloud project to register with."
  type        = string
}

variable "kubeconfig" {
  description = "The path of a kubeconfig."
  type        = string
}

variable "unregistered_context" {
  description = "The kubeconfig's context for the cluster to register."
  type        = string
}

variable "service_account_key" {
  description = "The JSON key that the agent connects with."
  type        = string
  sensitive   = true
  ephemeral   = true
}

resource "anthos_cluster_membership" "edge" {
  hub_project_id  = var.project
  cluster_name    = "edge"
  k8s_config_file = var.kubeconfig
  k8s_context     = var.unregistered_context
}

resource "anthos_gke_connect_agent" "edge" {
  project         = anthos_cluster_membership.edge.hub_project_id
  cluster_name    = anthos_cluster_membership.edge.cluster_name
  k8s_config_file = var.kubeconfig
  k8s_context     = var.unregistered_context

  gcp_sa_key_wo         = var.service_account_key
  gcp_sa_key_wo_version = 1 # Raise it to rotate the key.
  wait_until_available  = true
}

output "cluster_uid" {
  value = anthos_cluster_membership.edge.id
}

output "agent" {
  value = anthos_gke_connect_agent.edge.status
}
