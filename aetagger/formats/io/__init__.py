"""What all readers and writers share: bytes, folders, JSON and XML streams, dates."""
