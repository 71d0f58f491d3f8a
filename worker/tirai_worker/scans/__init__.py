"""Creating, following and controlling scans. A watch is a scan that keeps going.

These functions only write SQL. Runners, in this process or any other, find the work there.
"""

from tirai_worker.scans.control import (
    cancel_scan,
    delete_scan,
    pause_scan,
    resume_for_access,
    resume_scan,
)
from tirai_worker.scans.create import (
    MAX_POSTED,
    MAX_TARGETS,
    create_posted_scan,
    create_sample_scan,
    create_scan,
)
from tirai_worker.scans.models import (
    Conflict,
    NotFound,
    Notice,
    PostedComment,
    Scan,
    ScanOptions,
    Target,
)
from tirai_worker.scans.status import count_scans, get_scan, list_expiring, list_scans, list_targets

__all__ = [
    "MAX_POSTED",
    "MAX_TARGETS",
    "Conflict",
    "NotFound",
    "Notice",
    "PostedComment",
    "Scan",
    "ScanOptions",
    "Target",
    "cancel_scan",
    "count_scans",
    "create_posted_scan",
    "create_sample_scan",
    "create_scan",
    "delete_scan",
    "get_scan",
    "list_expiring",
    "list_scans",
    "list_targets",
    "pause_scan",
    "resume_for_access",
    "resume_scan",
]
