"""Runs a command, and prints its wall seconds, CPU seconds and peak megabytes on Linux.

A child's peak starts from its parent's size, so this small process stands between the two.
"""

import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
    sys.exit(status)
