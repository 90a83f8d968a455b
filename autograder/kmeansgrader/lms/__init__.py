"""What each learning management system reads and writes. Each is one file; see base.Lms."""

from .base import Lms
from .blackboard import Blackboard
from .brightspace import Brightspace
from .canvas import Canvas
from .moodle import Moodle

# By name, the most distinctive first. "" is plain folders, and any other list of students.
SYSTEMS = {lms.name: lms for lms in (Brightspace(), Moodle(), Blackboard(), Canvas(), Lms())}
