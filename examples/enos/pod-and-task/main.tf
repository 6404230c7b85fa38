# The same resources in a Kubernetes pod and in a Nomad task.
terraform {
  required_providers {
    enos = { source = "localhost/terrasmith/enos" }
  }
}

variable "kubeconfig_base64" {
  type      = string
  sensitive = true
}

variable "kubernetes_context" {
  type = string
}

variable "kubernetes_pod" {
  type = string
}

variable "nomad_host" {
  type = string
}

variable "nomad_secret_id" {
  type      = string
  sensitive = true
}

variable "nomad_allocation_id" {
  type = string
}

variable "nomad_task_name" {
  type = string
}

provider "enos" {
  transport = {
    kubernetes = {
      kubeconfig_base64 = var.kubeconfig_base64
      context_name      = var.kubernetes_context
    }
    nomad = {
      host      = var.nomad_host
      secret_id = var.nomad_secret_id
    }
  }
}

locals {
  transports = {
    pod  = { kubernetes = { pod = var.kubernetes_pod } }
    task = { nomad = { allocation_id = var.nomad_allocation_id, task_name = var.nomad_task_name } }
  }
}

resource "enos_host_info" "each" {
  for_each  = local.transports
  transport = each.value
}

resource "enos_file" "note" {
  for_each    = local.transports
  transport   = each.value
  content     = "This ${each.key} runs under ${enos_host_info.each[each.key].pid1}."
  destination = "~/enos-example/${each.key}"
}

resource "enos_remote_exec" "show" {
  for_each  = enos_file.note
  transport = each.value.transport
  inline    = ["cat ${each.value.destination}"]
}

output "notes" {
  value = { for name, run in enos_remote_exec.show : name => run.stdout }
}
