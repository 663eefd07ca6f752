"""The working parts of the lessons in `notebooks/lessons/`. Their prose is in the notebooks."""

from battlebook.lessons.course import Lesson, example

__all__ = ["Lesson", "example"]
