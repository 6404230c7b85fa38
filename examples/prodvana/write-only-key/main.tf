# Keeps the AWS secret key out of the state and the plan. Needs Terraform or OpenTofu 1.11.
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
  ephemeral = true
}

resource "prodvana_ecs_runtime" "production" {
  name        = "production"
  region      = "us-east-1"
  cluster_arn = "arn:aws:ecs:us-east-1:123456789012:cluster/production"
  access_key  = var.aws_access_key

  # Raise the version to send a new secret.
  secret_key_wo         = var.aws_secret_key
  secret_key_wo_version = 1
}

output "runtime_id" {
  value = prodvana_ecs_runtime.production.id
}
