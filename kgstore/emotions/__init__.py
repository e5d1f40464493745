"""Plutchik's eight emotions of a story's character, as in StoryCommonsense."""
