"""Targets in running text: their occurrences, and the words around them."""
