"""The algorithms: arrays in, numeric records out. No Orange and no Qt."""
