"""Many games at once: simulation, the Beam pipeline, the warehouse and statistics."""
