"""The shapes of everything that is stored: events, profiles, rosters and catalogues."""
