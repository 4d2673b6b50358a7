"""Results files and event packs, in and out."""
