variable "aws_access_key" {
  type = string
}

variable "aws_secret_key" {
  type      = string
  sensitive = true
}

resource "prodvana_ecr_registry" "images" {
  name   = "images"
  region = "us-east-1"
  credentials_auth = {
    access_key_id     = var.aws_access_key
    secret_access_key = var.aws_secret_key
  }
}
