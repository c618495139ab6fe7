"""The role of each drug, and the links from drugs to their doses and events."""
