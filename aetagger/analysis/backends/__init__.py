"""Sources of concepts and syntax: embedded, QuickUMLS, spaCy and scispaCy."""
