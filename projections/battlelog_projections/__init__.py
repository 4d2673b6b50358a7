"""What is worked out from events: game state, audits, odds and standings."""
