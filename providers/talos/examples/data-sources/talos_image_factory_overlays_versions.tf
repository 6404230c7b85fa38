data "talos_image_factory_overlays_versions" "pi" {
  talos_version = "v1.12.6"
  filters       = { name = "rpi_generic" }
}

resource "talos_image_factory_schematic" "pi" {
  schematic = yamlencode({
    overlay = {
      name  = data.talos_image_factory_overlays_versions.pi.overlays_info[0].name
      image = data.talos_image_factory_overlays_versions.pi.overlays_info[0].image
    }
  })
}
