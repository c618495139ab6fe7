"""Tokens, sentences, phrase matching, and the passage between spans and tags."""
