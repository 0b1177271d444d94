"""Each result as a report, whose tables every format shares."""

from reports import Report
from scheduler.oncall.judgement import Judgement
from scheduler.oncall.present.cover import cover_report
from scheduler.oncall.present.explanation import explanation_report
from scheduler.oncall.present.schedule import check_report, plan_report, repair_report
from scheduler.oncall.results import Cover, Explanation, Plan, Repair


def report(result: Plan | Judgement | Repair | Cover | Explanation) -> Report:
    """What a command found, ready for `reports.show` and `reports.write`."""
    match result:
        case Plan():
            return plan_report(result)
        case Judgement():
            return check_report(result)
        case Repair():
            return repair_report(result)
        case Cover():
            return cover_report(result)
        case Explanation():
            return explanation_report(result)
