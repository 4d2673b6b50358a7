"""The named rules of models and weapons, psionic powers and mutations."""
