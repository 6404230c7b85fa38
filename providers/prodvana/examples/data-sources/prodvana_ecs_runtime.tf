data "prodvana_ecs_runtime" "example" {
  name = "production"
}
