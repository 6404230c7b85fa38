# A service account, from console.redhat.com/iam/service-accounts. Its secret comes from RHCS_CLIENT_SECRET.
provider "rhcs" {
  client_id = "00000000-0000-0000-0000-000000000000"
}
