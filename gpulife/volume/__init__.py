"""Life in three dimensions. Its arrays are [z, y, x], with x to the right, y down and z away."""
