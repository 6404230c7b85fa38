data "talos_image_factory_versions" "stable" {
  filters = { stable_versions_only = true }
}

output "newest" {
  value = reverse(data.talos_image_factory_versions.stable.talos_versions)[0]
}
