"""The same for the luxai-s3 runner. It does not even parse what it is sent."""

import json
import sys
from random import randint

for _ in sys.stdin:
    action = [[randint(0, 5), randint(-3, 3), randint(-3, 3)] for _ in range(16)]
    print(json.dumps({"action": action}), flush=True)
