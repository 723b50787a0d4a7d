import time
import tracemalloc


def seconds(*calls, tries=3):
    """Return the best time of each call. They alternate, so that all meet the same machine."""
    best = [float("inf")] * len(calls)
    for _ in range(tries):
        for i, call in enumerate(calls):
            began = time.perf_counter()
            call()
            best[i] = min(best[i], time.perf_counter() - began)
    return best


def peak_megabytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(peak / 1e6)


def figure(value):
    """Return three significant digits, with no exponent."""
    return f"{float(f'{value:.3g}'):g}"
