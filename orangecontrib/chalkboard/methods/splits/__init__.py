"""The one search for the best split, and the one tree grower, that every method with trees uses."""
