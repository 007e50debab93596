"""Print OpenCV's best median time, in milliseconds, to blur a picture: opencv_blur.py PNG RADIUS THREADS FRAMES

The kernel has 2 × RADIUS + 1 taps, and the deviation of Paperstage's blur. The picture has four 8-bit channels, as a
frame has. Both the exact and the approximate algorithm are timed, into memory that is already there.
"""

import statistics
import sys
import time
from typing import Any

import cv2


def main() -> None:
    radius, threads, frames = map(int, sys.argv[2:])
    cv2.setNumThreads(threads)
    read: Any = cv2.imread(sys.argv[1])
    picture = cv2.cvtColor(read, cv2.COLOR_BGR2BGRA)
    blurred, size, deviation = picture.copy(), (2 * radius + 1,) * 2, radius / 3 + 0.5

    def milliseconds(hint: int) -> float:
        began = time.perf_counter()
        cv2.GaussianBlur(picture, size, deviation, dst=blurred, borderType=cv2.BORDER_REPLICATE, hint=hint)
        return (time.perf_counter() - began) * 1e3

    hints = (cv2.ALGO_HINT_ACCURATE, cv2.ALGO_HINT_APPROX)
    print(min(statistics.median(milliseconds(hint) for _ in range(frames)) for hint in hints))


if __name__ == "__main__":
    main()
