"""Deals units to xdist's workers as they become free.

xdist's own schedulers need all tests at the start, and hand out long rows of them in advance.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import pytest

from .channel import Message, encode, file_of
from .share import Share
from .units import Unit, Units

QUICK = 0.05
"""After a test of fewer seconds, a worker is dealt units ahead, or it would often wait for them."""
AHEAD = 2


def send_batch(node: Any, batch: Message) -> None:
    with suppress(OSError):  # The worker has ended, and xdist is about to notice.
        node.channel.send(encode(batch))


class Hand:
    """What one worker has been dealt."""

    def __init__(self) -> None:
        self.units: list[Unit] = []
        self.ready = self.quick = self.running = False
        self.file = self.test = ""
        """The file that it was dealt last, and the test that it started last."""


class Scheduler:
    """The methods from `nodes` on are those that xdist calls."""

    def __init__(self, config: pytest.Config, xdist: Any, share: Share) -> None:
        self.config, self.xdist, self.share = config, xdist, share
        self.numnodes = len(xdist.nodemanager.specs)
        self.units = Units(getattr(config.option, "loadscopereorder", True))
        self.hands: dict[Any, Hand] = {}
        self.dead: set[Any] = set()
        self.crashed: set[str] = set()
        self.live = self.given_all = self.has_pending = self.collection_is_completed = False

    def begin(self, listing: Message, batch: Message) -> None:
        self.units.describe(listing)
        self.live = not batch["last"]
        self.add(batch)

    def add(self, batch: Message) -> None:
        self.units.add(id for unit in batch["units"] for id in unit)
        self.given_all = batch["last"]
        self._deal()

    def observe(self, node: Any, message: Message) -> None:
        hand = self.hands[node]
        if message["event"] == "started":
            hand.test, hand.running = message["test"], True
        elif message["event"] == "ended" and "seconds" in message:
            hand.running, hand.quick = False, message["seconds"] < QUICK
            self._discard(hand, message["test"])
            self._deal()

    def _deal(self) -> None:
        if not self.collection_is_completed or self.xdist.shouldstop:
            return
        ready = {n: hand for n, hand in self.hands.items() if hand.ready and not n.shutting_down}
        for held in range(AHEAD + 1):
            for node, hand in ready.items():
                # The last units wait for a worker that is really free.
                has_room = not held or (hand.quick and self.units.count >= len(ready))
                if len(hand.units) == held and has_room and self.units.count:
                    self._deal_to(node, hand)
        if self.given_all and not self.units.count:
            for node in ready:
                node.shutdown()

    def _deal_to(self, node: Any, hand: Hand) -> None:
        unit = self.units.take(hand.file, {other.file for other in self.hands.values()})
        hand.units.append(unit)
        hand.file = file_of(unit[-1])
        send_batch(node, {"units": [unit], "last": False})

    def _discard(self, hand: Hand, test: str) -> None:
        unit = next(unit for unit in hand.units if test in unit)
        unit.remove(test)
        hand.units = [unit for unit in hand.units if unit]

    def _leave_to_the_queue(self, node: Any, test: str) -> bool:
        """The queue gives a test again after its first crash, if a new worker will be started."""
        if not self.live or self.xdist.shouldstop:
            return False
        if self.config.option.maxworkerrestart is None and self.xdist._max_worker_restart:
            self.xdist._max_worker_restart += 1  # The default is only meant to end endless loops.
        limit = self.xdist._max_worker_restart
        is_replaced = limit is None or self.xdist._failed_nodes_count < limit
        if test in self.crashed or not is_replaced or self.given_all:
            return False
        self.crashed.add(test)
        self.share.junit.drop_open_case(node)
        self.share.send({"event": "crashed", "test": test})
        return True

    @property
    def nodes(self) -> list[Any]:
        return list(self.hands)

    @property
    def tests_finished(self) -> bool:
        if not (self.given_all and self.collection_is_completed) or self.units.count:
            return False
        return not any(hand.units for hand in self.hands.values())

    def add_node(self, node: Any) -> None:
        self.hands[node] = Hand()

    def add_node_collection(self, node: Any, *collection: object) -> None:
        self.hands[node].ready = True
        if all(hand.ready for hand in self.hands.values()) and (self.live or self.given_all):
            self.collection_is_completed = True

    def schedule(self) -> None:
        self.has_pending = True  # xdist only asks in order to print its heading once.
        self._deal()

    def mark_test_pending(self, test: str) -> None:
        """pytest-rerunfailures calls this after a crash."""
        self.units.put_back([[test]])
        self._deal()

    def remove_node(self, node: Any) -> str | None:
        """Returns the test that xdist should report as failed, if any."""
        hand = self.hands.pop(node)
        if hand.running:
            self._discard(hand, hand.test)
        if hand.units:
            self.units.put_back(hand.units)
            self._deal()
        if hand.running and node in self.dead and self._leave_to_the_queue(node, hand.test):
            return None
        # A worker that died between tests was tearing down the fixtures of the last one.
        return hand.test if hand.running or node in self.dead else None
