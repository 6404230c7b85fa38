variable "registry_password" {
  type      = string
  sensitive = true
}

resource "prodvana_container_registry" "images" {
  name     = "images"
  url      = "https://images.example.com"
  username = "prodvana"
  password = var.registry_password
}
