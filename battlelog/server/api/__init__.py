"""The HTTP API, and the recorder's page that uses it. See docs/http-api.md."""
