"""Trained words and labelled examples, and how they are stored."""
