variable "cluster_id" {
  type = string
}

resource "rhcs_default_ingress" "billing" {
  cluster             = var.cluster_id
  excluded_namespaces = ["internal"]

  component_routes = {
    console = { hostname = "console.example.com", tls_secret_ref = "console-tls" }
  }
}
