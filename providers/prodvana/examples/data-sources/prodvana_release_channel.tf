data "prodvana_release_channel" "staging" {
  application = "shop"
  name        = "staging"
}
