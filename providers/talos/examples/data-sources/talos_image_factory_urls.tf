resource "talos_image_factory_schematic" "plain" {}

data "talos_image_factory_urls" "metal" {
  talos_version = "v1.12.6"
  schematic_id  = talos_image_factory_schematic.plain.id
  platform      = "metal"
}

output "iso" {
  value = data.talos_image_factory_urls.metal.urls.iso
}
