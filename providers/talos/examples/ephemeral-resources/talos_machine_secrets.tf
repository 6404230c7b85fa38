# Pass the result only to a write-only attribute of a secret store, with a version that never changes.
ephemeral "talos_machine_secrets" "new" {
  talos_version = "v1.13"
}
