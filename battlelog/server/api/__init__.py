"""The HTTP API, and the recorder's page that uses it. See docs/reference/http-api.md."""
