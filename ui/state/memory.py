"""Remembering answers for one visitor."""

from collections.abc import Callable
from threading import Condition
from typing import Any

from cachetools import LRUCache, cached


class Memory:
    """Keeps the latest few answers of each function, so that it does not grow with a visitor's clicks.

    A click starts a new run of the page while the old one is still at work. The new run then waits
    for an answer that is under way, and does not start on it again.
    """

    def __init__(self, answers: int) -> None:
        self._answers = answers
        self._functions: dict[Callable[..., Any], Callable[..., Any]] = {}

    def __call__[*Arguments, Answer](
        self, function: Callable[[*Arguments], Answer], *arguments: *Arguments
    ) -> Answer:
        if function not in self._functions:
            remembering = cached(LRUCache(self._answers), condition=Condition())(function)
            self._functions.setdefault(function, remembering)
        answer: Answer = self._functions[function](*arguments)
        return answer
