resource "rhcs_rosa_oidc_config_input" "shop" {
  region = "us-east-1"
  prefix = "shop"
}
