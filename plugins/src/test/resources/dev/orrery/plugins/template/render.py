"""Renders templates with Jinja2, as Cloudify does. A failure gives null."""
import copy
import json
import sys
import warnings

import jinja2

warnings.simplefilter("ignore")
batch = json.load(sys.stdin.buffer)
results = []
for template in batch["templates"]:
    variables = copy.deepcopy(batch["variables"])
    try:
        results.append(jinja2.Template(template).render(variables))
    except Exception:
        results.append(None)
json.dump(results, sys.stdout)
