"""Worlds and simulations, against closed forms."""

import gc

import numpy as np
import pytest

import dewdrop
from dewdrop import physics


def test_a_ball_falls_lands_and_is_found():
    world = physics.World(gravity=(0, -10, 0))
    floor = world.add(physics.BodySettings(physics.Shape.plane(10), "fixed"))
    ball = world.add(physics.BodySettings(physics.Shape.sphere(0.5), position=(0, 5.5, 0)))
    saved = world.save()
    world.advance(0.5 + 1e-9)
    assert world.state(ball).position[1] == pytest.approx(5.5 - 5 * 0.5**2, abs=0.01)
    world.advance(2)
    assert [{event.first, event.second} for event in world.events()] == [{floor, ball}]
    hit = world.cast(physics.Ray((0, 3, 0), (0, -1, 0)))
    assert hit.body == ball and hit.distance == pytest.approx(2, abs=0.01)

    world.restore(saved)
    assert world.overlaps(physics.Shape.box(1), (0, 5, 0)) == [ball]
    world.remove(ball)
    assert ball not in world
    with pytest.raises(dewdrop.Error):
        world.state(ball)


def test_a_motor_turns_a_hinge():
    world = physics.World(gravity=0)
    wheel = world.add(physics.BodySettings(physics.Shape.cylinder(1, 0.2)))
    hinge = world.add(physics.JointSettings("hinge", wheel, motor=physics.JointMotor(speed=1)))
    world.advance(1 + 1e-9)
    assert world.state(hinge).position == pytest.approx(1, abs=0.02)
    with pytest.raises(TypeError, match="BodyId"):
        world.add_force(hinge, (1, 0, 0))


def test_cloth_hangs_from_its_pin():
    world = physics.World()
    cloth = world.add(physics.ClothSettings(physics.cloth_grid(1, 5), pins=[physics.ClothPin(0)]))
    world.advance(1)
    state = world.state(cloth)
    positions = state.positions + np.array(state.origin)
    assert positions[0] == pytest.approx((-0.5, 0, -0.5), abs=1e-4) and positions[-1, 1] < -0.5


def test_a_boxs_inertia():
    assert np.array(physics.Shape.box((1, 2, 3)).inertia(12)) == pytest.approx(np.diag([13, 10, 5]))


@pytest.fixture
def adrift():
    scene = dewdrop.Scene(objects=[dewdrop.Object("crate", shape="box", body=dewdrop.RigidBody(mass=2))])
    scene.physics.gravity = 0
    return dewdrop.Simulation(scene)


def test_a_controller_pushes_a_body(adrift):
    lent = []

    def push(world, time):
        lent.append(world)
        world.add_force(adrift.body("crate"), (4, 0, 0))

    adrift.set_controller(push)
    adrift.snapshot(5)
    world, crate = adrift.world, adrift.body("crate")
    assert world.state(crate).velocity == pytest.approx((10, 0, 0), abs=0.05)
    with pytest.raises(dewdrop.Error, match="closed"):
        lent[0].state(crate)


def test_a_controllers_exception_reaches_the_caller(adrift):
    adrift.set_controller(lambda world, time: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        adrift.snapshot(1)
    adrift.set_controller(lambda world, time: adrift.snapshot())
    with pytest.raises(dewdrop.Error, match="callback"):
        adrift.snapshot(1)
    adrift.set_controller(None)
    gc.collect()
    assert adrift.snapshot(1).time == 1
