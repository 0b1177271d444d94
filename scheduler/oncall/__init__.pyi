from .model import Schedule as Schedule
from .model import Team as Team
from .read.schedule import read_schedule as read_schedule
from .read.team import parse_team as parse_team
from .read.team import read_team as read_team
from .table import schedule_table as schedule_table
