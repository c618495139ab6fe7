"""What turns a batch of text into spans."""
