terraform {
  required_providers {
    acme = {
      source = "localhost/terrasmith/acme"
    }
  }
}

resource "acme_note" "hello" {
  name = "hello"
  text = "Hello from TypeScript"
}

output "path" {
  value = acme_note.hello.path
}
