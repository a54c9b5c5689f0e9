"""Names by which plugins once told Python 2 from 3."""

from io import StringIO
from urllib.parse import parse_qs, urlencode, urljoin, urlparse

PY2 = False
text_type = str

__all__ = ["StringIO", "parse_qs", "urlencode", "urljoin", "urlparse"]
