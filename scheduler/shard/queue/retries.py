"""What a CI job must run again when it is retried."""

from scheduler.shard.queue.state import Member, RunState


def jobs_to_repeat(state: RunState, machine: int, only_failed: bool) -> list[int]:
    """For a first attempt, there are none."""
    earlier = state.members_on(machine)
    jobs = sorted({job for member in earlier for job in member.jobs})
    # An attempt that was stopped among its tests shows nothing about the checks that follow them.
    complete = [each for each in earlier if not _was_stopped_early(state, each)]
    if not only_failed or (complete and not _failed_by_tests(complete[-1])):
        return jobs
    failed = {state.plan.job_of[test] for test in state.failing}
    return [job for job in jobs if job in failed or not state.is_done(job)]


def _was_stopped_early(state: RunState, member: Member) -> bool:
    if member.left and not member.left["interrupted"]:
        return False
    return member.was_cut_short or not all(map(state.is_done, member.jobs))


def _failed_by_tests(member: Member) -> bool:
    """If it passed, or failed for another reason, then no test shows what to repeat."""
    left = member.left
    return bool(left and left["code"] and left["explained"] and not left["interrupted"])
