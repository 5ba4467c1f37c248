"""An Orange Learner and Model for each method, and the checks on their tables."""
