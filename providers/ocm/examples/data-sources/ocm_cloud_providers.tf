data "ocm_cloud_providers" "example" {
  search = "display_name like 'A%'"
  order  = "display_name asc"
}
