"""Parses one capture many times, and fails if the process's memory grows. For Linux and macOS."""

import argparse
import json
import pickle
import resource
import sys
from contextlib import suppress
from pathlib import Path

from axsnap import InvalidInputError, Observer, Snapshot

SAMPLES = 10
# Over 100,000 parses, a leak of 12 bytes each would exceed this.
MOST_GROWTH = 1 << 20


def peak_bytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", type=Path)
    parser.add_argument("--parses", type=int, default=100_000)
    arguments = parser.parse_args()

    raw = arguments.capture.read_bytes()
    observer, peaks = Observer(), []
    each_sample = arguments.parses // SAMPLES
    for sample in range(1, SAMPLES + 1):
        for at in range(each_sample):
            # New objects each time, so that a reference that is never dropped shows.
            page = Snapshot.parse(raw.decode() if at % 2 else bytearray(raw))
            page.render()
            if at % 20 == 0:
                observer.observe(json.loads(raw))
                pickle.loads(pickle.dumps(page)).find("the")
                with suppress(InvalidInputError):
                    Snapshot.parse(raw[:-2])
        peaks.append(peak_bytes())
        print(f"{sample * each_sample:>9,} parses: {peaks[-1] / 2**20:.1f} MiB at the peak")

    if (growth := peaks[-1] - peaks[0]) > MOST_GROWTH:
        sys.exit(f"memory grew by {growth / 2**20:.1f} MiB after the first sample")


if __name__ == "__main__":
    main()
