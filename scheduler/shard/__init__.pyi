from .estimates import Estimates as Estimates
from .estimates import estimate as estimate
from .read import read_timings as read_timings
from .timings import Timings as Timings
