resource "enos_local_exec" "build" {
  environment = { VERSION = "1.4.0" }
  inline      = ["make \"dist/app-$VERSION.zip\""]
}
