"""Safety reports: VAERS, E2B, openFDA, plain text and JSON Lines."""
