data "ocm_versions" "example" {
  search = "enabled = 't' and channel_group = 'stable' and raw_id like '4.15.%'"
}
