data "prodvana_application" "shop" {
  name = "shop"
}
