"""The parts of the campaign pages."""
