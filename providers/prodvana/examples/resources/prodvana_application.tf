resource "prodvana_application" "shop" {
  name        = "shop"
  description = "The storefront and its workers"
}
