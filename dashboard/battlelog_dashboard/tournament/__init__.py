"""The panels, forms and widgets of the tournament pages."""
