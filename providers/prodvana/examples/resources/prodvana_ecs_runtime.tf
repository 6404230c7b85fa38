variable "aws_access_key" {
  type = string
}

variable "aws_secret_key" {
  type      = string
  sensitive = true
}

resource "prodvana_ecs_runtime" "example" {
  name        = "production"
  region      = "us-east-1"
  cluster_arn = "arn:aws:ecs:us-east-1:123456789012:cluster/production"
  access_key  = var.aws_access_key
  secret_key  = var.aws_secret_key
}
