"""Labelled data, and scores against it."""
