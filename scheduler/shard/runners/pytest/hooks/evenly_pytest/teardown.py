"""Tears down shared fixtures after their last test has ended, as pytest would have within it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import pytest
from _pytest.warnings import catch_warnings_for_item


def tear_down(item: pytest.Item, following: pytest.Item | None) -> bool:
    """Ends the fixtures that the following test does not share. Returns whether that went well.

    Calling `pytest_runtest_teardown` again would break plugins, which expect it once for a test.
    """
    if following and following.parent is item.parent:
        return True
    session = item.session
    with _like_a_test(item):
        call = pytest.CallInfo.from_call(
            lambda: session._setupstate.teardown_exact(following),
            "teardown",
            reraise=(pytest.exit.Exception, KeyboardInterrupt),
        )
    failures = session.testsfailed
    if call.excinfo:
        report = item.ihook.pytest_runtest_makereport(item=item, call=call)
        report.duration = 0  # The fixtures' time is not the test's.
        item.ihook.pytest_runtest_logreport(report=report)
    return session.testsfailed == failures


@contextmanager
def _like_a_test(item: pytest.Item) -> Iterator[None]:
    """Applies the test's filters for warnings, its capturing and its time limit."""
    config, plugins = item.config, item.config.pluginmanager
    with ExitStack() as stack:
        if plugins.has_plugin("warnings"):
            stack.enter_context(catch_warnings_for_item(config, item.ihook, "runtest", item))
        if capture := plugins.get_plugin("capturemanager"):
            stack.enter_context(capture.item_capture("teardown", item))
        timeout: Any = plugins.get_plugin("timeout")
        if hasattr(config.hook, "pytest_timeout_set_timer") and timeout:
            settings = timeout._get_item_settings(item)
            if (settings.timeout or 0) > 0 and not settings.func_only:
                config.hook.pytest_timeout_set_timer(item=item, settings=settings)
                stack.callback(config.hook.pytest_timeout_cancel_timer, item=item)
        yield
