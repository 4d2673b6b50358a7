"""Use cases, shared by the command line, the HTTP API and the pages. No other code writes to the store."""
