"""Caches that let their owner go."""

import weakref
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

T = TypeVar("T")


def remembered(method: Callable[..., T], size: int) -> Callable[..., T]:
    """An object's method, with its latest results kept.

    `lru_cache` on a bound method makes a reference cycle, which would keep a replaced snapshot's
    files open until the garbage collector happened to run.
    """
    weak = weakref.WeakMethod(method)

    @lru_cache(size)
    def call(*arguments: Any) -> T:
        alive = weak()
        assert alive is not None
        return alive(*arguments)

    return call
