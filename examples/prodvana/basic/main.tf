# Links an ECS cluster to Prodvana. The provider reads its settings from the PVN_* variables.
terraform {
  required_providers {
    prodvana = {
      source = "localhost/terrasmith/prodvana"
    }
  }
}

variable "aws_access_key" {
  type = string
}

variable "aws_secret_key" {
  type      = string
  sensitive = true
}

resource "prodvana_ecs_runtime" "production" {
  name        = "production"
  region      = "us-east-1"
  cluster_arn = "arn:aws:ecs:us-east-1:123456789012:cluster/production"
  access_key  = var.aws_access_key
  secret_key  = var.aws_secret_key
}

output "runtime" {
  value = prodvana_ecs_runtime.production.name
}

output "runtime_id" {
  value = prodvana_ecs_runtime.production.id
}

output "cluster_arn" {
  value = prodvana_ecs_runtime.production.cluster_arn
}
