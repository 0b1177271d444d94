"""A daily rota as a CP-SAT model.

There is a Boolean for each slot and each person who is free for it. Overlap, back-to-back and rest
are written as at-most-one cliques over runs of days, which is their strongest linear form.
"""

from dataclasses import dataclass

from ortools.sat.python import cp_model

from benchmarks.rotas import Rota

WORKERS = 8


@dataclass(frozen=True)
class Answer:
    seconds: float
    """Of solving alone: building the model is not counted."""
    found: bool
    impossible: bool
    deviation: float
    """The sum over people of their slots off a fair share, in each role and in all."""


def solve(rota: Rota, seconds: float, even: bool) -> Answer:
    """Looks for any valid schedule or, if `even`, for the fairest that has no back-to-back."""
    model = cp_model.CpModel()
    people, days, roles = range(len(rota.away)), range(rota.days), range(rota.roles)
    holds = {
        (p, d, r): model.new_bool_var("")
        for p in people
        for d in days
        if d not in rota.away[p]
        for r in roles
    }

    def among(people: range | list[int], days: range | list[int], roles: range | list[int]) -> list:
        return [holds[p, d, r] for p in people for d in days for r in roles if (p, d, r) in holds]

    for d in days:
        for r in roles:
            model.add_exactly_one(among(people, [d], [r]))
        if rota.seniors:
            model.add_bool_or(among(range(rota.seniors), [d], roles))

    reach = max(rota.rest, even)
    for p in people:
        for d in days:
            if rota.link:
                # A linked pair is one stint, named by its first slot; its second lasts a day more.
                stints = among([p], range(d - reach, d + 1), roles[1:])
                model.add_at_most_one(stints + among([p], [max(d - reach, 0)], [0]))
                if d:
                    model.add(sum(among([p], [d - 1], [1])) == sum(among([p], [d], [0])))
            else:
                model.add_at_most_one(among([p], range(d - reach, d + 1), roles))
            if rota.limit:
                most, window = rota.limit
                model.add(sum(among([p], range(d, d + window), roles)) <= most)

    if even:
        deviations = []
        for p in people:
            for counted in [roles, *([r] for r in roles)]:
                off = sum(among([p], days, counted)) - rota.days * len(counted) // len(people)
                deviations.append(deviation := model.new_int_var(0, rota.days, ""))
                model.add(deviation >= off)
                model.add(deviation >= -off)
        model.minimize(sum(deviations))

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = WORKERS
    solver.parameters.max_time_in_seconds = seconds
    status = solver.solve(model)
    found = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    return Answer(solver.wall_time, found, status == cp_model.INFEASIBLE, solver.objective_value)
