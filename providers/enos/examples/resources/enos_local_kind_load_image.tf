resource "enos_local_kind_cluster" "test" {
  name = "test"
}

resource "enos_local_kind_load_image" "vault" {
  cluster_name = enos_local_kind_cluster.test.id
  image        = "hashicorp/vault"
  tag          = "1.20.0"
  archive      = "${path.root}/vault.tar"
}
