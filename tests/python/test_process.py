"""Ctrl-C, fork and exit."""

import os
import signal
import threading

import pytest

import dewdrop


def test_ctrl_c_stops_a_tracer_and_leaves_it_usable(wall):
    tracer, snapshot = dewdrop.Tracer("cpu"), dewdrop.Simulation(wall).snapshot()
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        tracer.render(snapshot, size=(64, 64), samples=2**24)
    assert tracer.render(snapshot, size=(8, 8), samples=1)["color"].shape == (8, 8, 4)


def test_ctrl_c_stops_physics():
    spinning = dewdrop.RigidBody(angular_velocity=(1, 2, 3))
    scene = dewdrop.Scene(
        objects=[dewdrop.Object(shape="box", body=spinning, position=(3 * i, 0, 0)) for i in range(99)]
    )
    scene.physics.gravity = 0
    simulation = dewdrop.Simulation(scene)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        simulation.snapshot(100_000)
    assert 0 < simulation.world.step_count < 6_000_000


def test_a_forked_child_is_told_and_both_exit_cleanly_with_work_under_way(run_python):
    result = run_python("""
        import os, sys, threading, warnings
        import dewdrop
        warnings.simplefilter("ignore", DeprecationWarning)
        snapshot = dewdrop.Simulation(dewdrop.Scene(objects=[dewdrop.Object(shape="box")])).snapshot()
        renderer = dewdrop.Renderer()
        started = threading.Event()
        endless = {"size": (64, 64), "samples": 2**24, "on_progress": lambda _: started.set()}
        threading.Thread(target=dewdrop.Tracer("cpu").render, args=[snapshot], kwargs=endless, daemon=True).start()
        started.wait()
        if os.fork() == 0:
            try:
                renderer.render(snapshot)
            except dewdrop.Error as error:
                print(error)
            del renderer
            sys.exit(7)
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """)
    assert (result.returncode, result.stderr) == (0, "")
    assert "spawn" in result.stdout and result.stdout.endswith("7\n")


def test_a_fork_before_any_use_is_fine(run_python):
    result = run_python("""
        import os, dewdrop
        if os.fork() == 0:
            print(dewdrop.bounds_of(dewdrop.make_mesh("box")).max)
        else:
            os.wait()
    """)
    assert (result.stdout, result.stderr) == ("(0.5, 0.5, 0.5)\n", "")
