"""Reads lines of SINCE, ZONE and RULE, and prints the first times of each, by dateutil."""
import itertools
import sys
from datetime import datetime
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

for line in sys.stdin:
    since, zone, rule = line.split()
    start = datetime.fromtimestamp(int(since), ZoneInfo(zone)).replace(tzinfo=None)
    try:
        times = list(itertools.islice(rrulestr(rule, dtstart=start), int(sys.argv[1])))
    except ValueError:  # The interval never meets the rule's hours or minutes.
        times = []
    print(*(int(time.replace(tzinfo=ZoneInfo(zone)).timestamp()) for time in times))
