"""Reads lines of SINCE, ZONE and RULE, and prints each rule's first times."""
import itertools
import sys
from datetime import datetime
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

for line in sys.stdin:
    since, name, text = line.split()
    zone = ZoneInfo(name)
    start = datetime.fromtimestamp(int(since), zone).replace(tzinfo=None)
    try:
        rule = rrulestr(text, dtstart=start)
        times = list(itertools.islice(rule, int(sys.argv[1])))
    except ValueError:  # The interval never meets the hours or minutes.
        times = []
    print(*(int(time.replace(tzinfo=zone).timestamp()) for time in times))
