"""Chinese and English analysis."""
