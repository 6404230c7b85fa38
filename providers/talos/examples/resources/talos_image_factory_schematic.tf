resource "talos_image_factory_schematic" "storage" {
  schematic = yamlencode({
    customization = {
      extraKernelArgs = ["net.ifnames=0"]
      systemExtensions = {
        officialExtensions = ["siderolabs/iscsi-tools", "siderolabs/util-linux-tools"]
      }
    }
  })
}
