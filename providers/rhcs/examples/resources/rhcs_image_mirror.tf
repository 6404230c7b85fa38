variable "cluster_id" {
  type = string
}

resource "rhcs_image_mirror" "team" {
  cluster_id = var.cluster_id
  source     = "images.example.com/team"
  mirrors    = ["mirror.example.com/team"]
}
