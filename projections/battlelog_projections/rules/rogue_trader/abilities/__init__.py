"""Named rules: kinds of model, weapon traits, psionic powers and mutations."""
