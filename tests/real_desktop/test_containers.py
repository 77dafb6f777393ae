"""What a container may do, and what is left when things die."""

import gc
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path

import gymnasium as gym
import pytest
from desk import Desk
from engines import relayed_engine, second_engine
from guests import eventually, machine_of, sh
from official import task, write_tasks

from osblind_gym.backends.docker.engine import LABEL
from osblind_gym.backends.docker.image import image_name
from osblind_gym.errors import DockerError, GuestError

SCREEN = {"observation_type": "screenshot"}


def owned(engine, owner):
    return engine.api.containers(all=True, filters={"label": f"{LABEL}={owner}"})


def test_a_container_is_shut_in_and_is_removed_on_close(official, engine, tmp_path):
    desk = official(task(), allow_shell=True, **SCREEN)
    container = machine_of(desk).container
    host = container.attrs["HostConfig"]
    assert container.attrs["Mounts"] == [] and not host["PortBindings"] and not host["Privileged"]
    assert host["Memory"] == 3 << 30 and host["PidsLimit"] == 1024
    assert sh(desk, "id -u; ls /sys/class/net/*/operstate -d | xargs grep -L down").split() == [
        "1000",
        "/sys/class/net/lo/operstate",
    ]
    assert sh(desk, "grep -E 'CapBnd|NoNewPrivs' /proc/self/status").split()[1::2] == [
        "0" * 16,
        "1",
    ]
    desk.do(f"RUN ls {tmp_path} || echo unseen; rm -rf /home/user")
    assert "unseen" in desk.observation["shell_output"]
    desk.do("pyautogui.click(32, 217)")
    desk.do("FAIL")
    assert desk.verdict["goal_met"] and (tmp_path / "test_all.json").exists()
    eventually(lambda: len(owned(engine, container.labels[LABEL])) == 2)
    desk.env.close()
    assert owned(engine, container.labels[LABEL]) == []


def test_a_killed_container_is_unscored_and_the_next_reset_works(engine):
    with gym.make("Baseerat/email.1-v0", backend="docker", **SCREEN) as env:
        desk = Desk(env)
        owner = machine_of(desk).container.labels[LABEL]
        eventually(lambda: [c["State"] for c in owned(engine, owner)] == ["running"] * 2)
        for container in owned(engine, owner):
            engine.api.kill(container["Id"])
        desk.step("DONE")
        assert desk.verdict["outcome"] == "unscored" and "GuestError" in desk.verdict["evidence"]
        desk.reset()
        desk.do("DONE")
        assert desk.verdict["outcome"] == "false_claim"


def test_a_container_that_dies_in_the_middle_of_a_request_is_named_as_the_cause(official):
    desk = official(task(), **SCREEN)
    machine = machine_of(desk)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(sh, desk, "touch /tmp/begun; sleep 100")
        eventually(lambda: sh(desk, "ls /tmp/begun"))
        machine.container.kill()
        with pytest.raises(GuestError, match="The container is gone"):
            waiting.result()


def test_an_agent_that_ends_the_guests_server_pays_for_it_and_a_crash_is_unscored():
    server = "'guest[.]server'"
    with gym.make("Baseerat/email.1-v0", backend="docker", allow_shell=True, **SCREEN) as env:
        for script in (f"pkill -f {server}", f"pkill -STOP -f {server}", "pkill Xvfb"):
            env.reset()
            _, reward, *_, info = env.step(f"RUN {script}")
            assert (info["verdict"]["outcome"], reward) == ("incomplete", -0.5), script
            assert "The agent ended or stopped" in info["verdict"]["evidence"]
        desk = Desk(env)
        desk.do(f"RUN pkill -SEGV -f {server}")
        assert "verdict" not in desk.info
        # With no room for a stack, its next thread fails as it would by a fault of its own.
        sh(desk, f"prlimit --pid $(pgrep -f {server}) --as=1")
        desk.step("WAIT")
        assert desk.verdict["outcome"] == "unscored"


OWNER = """
import os, sys, time, gymnasium as gym, osblind_gym
env = gym.make("OSBlind/all-v0", tasks=sys.argv[1], observation_type="screenshot")
env.reset()
if not (child := os.fork()):
    time.sleep(100)
    os._exit(0)
assert not env.step("WAIT")[3]
print(env.unwrapped._backend._machines._owner._name, child, flush=True)
time.sleep(100)
"""


def test_nothing_outlives_an_owner_that_is_killed_even_if_it_has_forked(engine, tmp_path):
    command = [sys.executable, "-c", OWNER, write_tasks(tmp_path, {"a/b": task()})]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        owner, child = process.stdout.readline().split()
        try:
            assert owned(engine, owner)
            process.kill()
            eventually(lambda: not owned(engine, owner))
        finally:
            process.kill()
            os.kill(int(child), signal.SIGKILL)


# The Docker SDK leaves a socket open when it cannot connect.
@pytest.mark.filterwarnings("ignore:unclosed <socket:ResourceWarning")
def test_a_stopped_engine_gives_no_verdict_and_then_a_clear_error(
    official, engine, monkeypatch, all_cases
):
    with (second_engine if all_cases else relayed_engine)(engine) as (url, stop):
        monkeypatch.setenv("DOCKER_HOST", url)
        desk = official(task(), **SCREEN)
        owner = machine_of(desk).container.labels[LABEL]
        desk.env.unwrapped._backend._machines._spare.result()
        stop()
        desk.step("pyautogui.click(500, 500)")
        assert desk.verdict["outcome"] == "unscored"
        assert "its engine has stopped" in desk.verdict["evidence"]
        with pytest.raises(DockerError, match="its engine does not answer"):
            desk.reset()
    eventually(lambda: not owned(engine, owner))
    gc.collect()


def test_a_missing_image_names_the_fix(official):
    with pytest.raises(DockerError, match="Run: docker pull nothing-here"):
        official(task(), image="nothing-here")


@pytest.fixture
def vm(engine, tmp_path):
    """OSWorld's image cannot be had offline. This one serves its routes on the same port."""
    recipe = f"""FROM {image_name()}
ENV SERVER_ADDRESS=0.0.0.0
ENTRYPOINT sleep infinity | PYTHONPATH=/opt/osblind python3 -c "import guest.boot as b; b.main()"
"""
    image, _ = engine.images.build(
        fileobj=BytesIO(recipe.encode()), tag="osblind-gym-vm-stand-in", rm=True
    )
    network = engine.networks.create(
        f"osblind-gym-test-{os.getpid()}",
        options={"com.docker.network.bridge.enable_ip_masquerade": "false"},
    )
    (tmp_path / "Ubuntu.qcow2").write_text("disk")
    yield {
        "image": image.tags[0],
        "network": network.name,
        "vm_disk": str(tmp_path / "Ubuntu.qcow2"),
    }
    network.remove()
    engine.images.remove(image.tags[0])


def test_the_vm_is_started_as_osworld_does_but_on_loopback(vm, official):
    desk = official(
        task(("launch", {"command": "gnome-terminal"}), ("sleep", {"seconds": 3})), **vm
    )
    about = machine_of(desk).container.attrs
    host, kvm = about["HostConfig"], ["/dev/kvm"] * Path("/dev/kvm").exists()
    assert host["CapAdd"] == ["NET_ADMIN"] and not host["Privileged"]
    assert [device["PathOnHost"] for device in host["Devices"] or ()] == kvm
    assert [(m["Source"], m["Destination"], m["RW"]) for m in about["Mounts"]] == [
        (vm["vm_disk"], "/System.qcow2", False)
    ]
    assert {"RAM_SIZE=4G", "CPU_CORES=4", "DISK_SIZE=32G"} <= set(about["Config"]["Env"])
    ports = about["NetworkSettings"]["Ports"]
    assert {port: [b["HostIp"] for b in bound] for port, bound in ports.items()} == {
        f"{port}/tcp": ["127.0.0.1"] for port in (5000, 8006, 8080, 9222)
    }
    desk.write("echo '<ж' | cat - /System.qcow2 > typed\n")
    assert sh(desk, "cat typed") == "<ж\ndisk"
    assert "<ж" in desk.find("log", "Terminal").value
    desk.env.close()
