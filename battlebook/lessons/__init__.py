"""The working parts of the lessons and the worked examples. Their prose is in the notebooks."""

from battlebook.lessons.course import Lesson, example
from battlebook.lessons.rough import rough_odds

__all__ = ["Lesson", "example", "rough_odds"]
