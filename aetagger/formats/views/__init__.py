"""Output for people to read: the terminal, the review page and result tables."""
