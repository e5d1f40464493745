"""What any folder may need: errors, limits, keys, progress and text. It knows no graph."""
