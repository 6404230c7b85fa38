variable "cluster_id" {
  type = string
}

data "rhcs_image_mirrors" "shop" {
  cluster_id = var.cluster_id
}
