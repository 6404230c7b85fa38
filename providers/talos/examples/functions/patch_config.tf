variable "worker_config" {
  type      = string
  sensitive = true
}

output "user_data" {
  sensitive = true
  value = provider::talos::patch_config(
    var.worker_config,
    yamlencode({ machine = { nodeLabels = { zone = "a" } } }),
  )
}
