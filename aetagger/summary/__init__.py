"""Line listings, counts and signals over tagged reports."""
