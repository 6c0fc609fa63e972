"""The methods, the models that they make, and tagging with those."""
