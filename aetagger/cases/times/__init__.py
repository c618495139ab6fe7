"""Time expressions, their values, and the onset of events."""
