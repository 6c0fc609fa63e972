"""Dictionaries, the concepts that they give, and the sense inventory."""
