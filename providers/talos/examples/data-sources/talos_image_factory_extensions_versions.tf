data "talos_image_factory_extensions_versions" "microcode" {
  talos_version = "v1.12.6"
  filters       = { names = ["ucode"] }
}

resource "talos_image_factory_schematic" "microcode" {
  schematic = yamlencode({
    customization = {
      systemExtensions = {
        officialExtensions = data.talos_image_factory_extensions_versions.microcode.extensions_info[*].name
      }
    }
  })
}
