"""Bytes to text, and text to rows: the one place where files are opened and written."""
