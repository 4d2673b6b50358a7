"""Every trait, skill, piece of gear, special rule and condition. Modules here are loaded automatically."""
