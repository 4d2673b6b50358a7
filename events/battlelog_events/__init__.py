"""The hash chain, the store, and the readers and writers of files. Nothing here knows a rule."""
