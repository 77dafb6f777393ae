"""Steps per second and memory, with envs shared out among worker processes."""

import multiprocessing
import time
from collections import defaultdict
from contextlib import ExitStack
from statistics import median

import psutil
from memory import private_megabytes
from scene import find_clicks, make_env

CHANNELS = {"tree": "a11y_tree", "both": "screenshot_a11y_tree"}
CREWS = ((1, 1), (2, 2), (2, 4), (2, 16), (2, 32))
SECONDS, LAPS = 2, 3


def work(pipe, observation_type, count, clicks):
    """Each env opens a mail and goes back, in turn, for as long as it is asked to."""
    with ExitStack() as stack:
        envs = [stack.enter_context(make_env(observation_type)) for _ in range(count)]
        while seconds := pipe.recv():
            steps, start = 0, time.perf_counter()
            while time.perf_counter() - start < seconds:
                for env in envs:
                    for x, y in clicks:
                        env.step(f"pyautogui.click({x}, {y})")
                        steps += 1
            pipe.send(steps / (time.perf_counter() - start))


def start(stack, observation_type, workers, envs, clicks):
    """Returns a function that measures one lap."""
    pipes = []
    for _ in range(workers):
        ours, theirs = multiprocessing.Pipe()
        arguments = (theirs, observation_type, envs // workers, clicks)
        process = multiprocessing.get_context("spawn").Process(target=work, args=arguments)
        process.start()
        stack.callback(process.join)
        stack.callback(ours.send, 0)
        pipes.append(ours)

    def lap():
        for pipe in pipes:
            pipe.send(SECONDS)
        return sum(pipe.recv() for pipe in pipes)

    lap()
    return lap


def megabytes():
    return private_megabytes(psutil.Process().children(recursive=True))


def main():
    clicks = find_clicks()
    print("| Channels | Workers | Envs | Steps/s | Times one env | MB |\n|---|---|---|---|---|---|")
    for name, channels in CHANNELS.items():
        with ExitStack() as outer:
            before = megabytes()
            single = start(outer, channels, 1, 1, clicks)
            for workers, envs in CREWS:
                with ExitStack() as stack:
                    lap = single
                    if envs > 1:
                        before = megabytes()
                        lap = start(stack, channels, workers, envs, clicks)
                    # The single env takes turns with each crew, since a machine's speed drifts.
                    rates = defaultdict(list)
                    for _ in range(LAPS):
                        rates["crew"].append(lap())
                        rates["ratio"].append(rates["crew"][-1] / single() if envs > 1 else 1)
                    rate, ratio = map(median, rates.values())
                    size = megabytes() - before
                print(f"| {name} | {workers} | {envs} | {rate:.0f} | {ratio:.2f} | {size:.0f} |")


if __name__ == "__main__":
    main()
