terraform {
  required_providers {
    postgres = { source = "localhost/terrasmith/postgres" }
  }
}

# The provider takes its server from POSTGRES_URL.

variable "password" {
  type      = string
  ephemeral = true
}

variable "teams" {
  type    = set(string)
  default = ["billing", "support"]
}

resource "postgres_role" "app" {
  name                = "app"
  login               = true
  password_wo         = var.password
  password_wo_version = 1
}

resource "postgres_database" "app" {
  name  = "app"
  owner = postgres_role.app.name
}

resource "postgres_role" "team" {
  for_each = var.teams
  name     = each.key
}

resource "postgres_grant" "team" {
  for_each   = postgres_role.team
  database   = postgres_database.app.name
  role       = each.value.name
  privileges = ["CONNECT", "TEMPORARY"]
}
