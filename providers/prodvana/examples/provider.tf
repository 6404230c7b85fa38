# The token comes from PVN_API_TOKEN.
provider "prodvana" {
  org_slug = "my-org"
}
