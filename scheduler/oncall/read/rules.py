"""The team file's rules, with their names and tags resolved."""

from collections.abc import Collection, Sequence
from typing import Any

from scheduler.errors import Faults, InputError
from scheduler.oncall.model import Exclude, Limit, Link, Mix, Pin, Rest, Rotation, Rule
from scheduler.oncall.read.document import Node
from scheduler.oncall.read.keys import CountKeys, LimitKeys, LinkKeys, MixKeys, RestKeys, RuleKeys
from scheduler.oncall.read.names import Names, pick

KINDS: dict[str, tuple[type[RuleKeys], type[Rule]]] = {
    "rest": (RestKeys, Rest),
    "limit": (LimitKeys, Limit),
    "mix": (MixKeys, Mix),
    "link": (LinkKeys, Link),
    "pin": (RuleKeys, Pin),
    "exclude": (RuleKeys, Exclude),
}


def read_rules(
    listed: Node, rotations: Sequence[Rotation], names: Names, faults: Faults
) -> tuple[Rule, ...]:
    rules = []
    for node in listed.items():
        with faults.at(node.place):
            rules.append(_rule(node, rotations, names, faults))
    return tuple(filter(None, rules))


def _rule(node: Node, rotations: Sequence[Rotation], names: Names, faults: Faults) -> Rule | None:
    if node["rule"].value is None:
        raise InputError("This names no rule. Write it like {rule: rest, at_least: 12h}.")
    form, kind = KINDS[pick(str(node["rule"]), KINDS, "rule")]
    who = names.select(node["who"], faults)
    selectors = _selectors(node, rotations, faults)
    if kind in (Mix, Pin, Exclude) and node["who"].value is None:
        faults.add("'who' is missing. Add the names or tags that this rule is about.", node.place)
    if not (keys := form.read(node, faults)):
        return None

    fields: dict[str, Any] = {key: value for key, value in keys if key != "rule"}
    fields |= {"who": who, **selectors}
    if isinstance(keys, MixKeys) and keys.when is not None:
        fields["when"] = names.select(node["when"], faults)
    if isinstance(keys, CountKeys):
        _check_counts(keys, node)
    if isinstance(keys, LinkKeys):
        fields |= _linked_roles(keys, _among(rotations, selectors["rotations"]))
    return kind(**fields, wording=str(node), place=node.place)


def _selectors(
    node: Node, rotations: Sequence[Rotation], faults: Faults
) -> dict[str, frozenset[str] | None]:
    chosen = _select(node["rotations"], [one.name for one in rotations], "rotation", faults)
    roles = [role for one in _among(rotations, chosen) for role in one.roles]
    shifts = [shift.name for one in _among(rotations, chosen) for shift in one.shifts]
    return {
        "rotations": chosen,
        "roles": _select(node["roles"], roles, "role", faults),
        "shifts": _select(node["shifts"], shifts, "shift", faults),
    }


def _select(
    listed: Node, known: Collection[str], kind: str, faults: Faults
) -> frozenset[str] | None:
    chosen = set()
    for node in listed.items() if str(listed) in known else listed.words():
        with faults.at(node.place):
            chosen.add(pick(str(node), known, kind))
    return None if listed.value is None else frozenset(chosen)


def _among(rotations: Sequence[Rotation], chosen: frozenset[str] | None) -> list[Rotation]:
    return [rotation for rotation in rotations if not chosen or rotation.name in chosen]


def _check_counts(keys: CountKeys, node: Node) -> None:
    if node["at_least"].value is None and node["at_most"].value is None:
        raise InputError("This rule has no count. Add 'at_most' or 'at_least'.")
    if keys.at_most is not None and (keys.at_least or 0) > keys.at_most:
        raise InputError(f"No count is at least {keys.at_least} and at most {keys.at_most}.")


def _linked_roles(keys: LinkKeys, rotations: Sequence[Rotation]) -> dict[str, str]:
    roles = [role for rotation in rotations for role in rotation.roles]
    first, then = pick(keys.first, roles, "role"), pick(keys.then, roles, "role")
    if not any({first, then} <= set(rotation.roles) for rotation in rotations):
        raise InputError(f"No rotation has both {first!r} and {then!r}. Link two roles of one.")
    return {"first": first, "then": then}
