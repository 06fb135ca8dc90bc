import mujoco
import numpy as np
import pytest

import dewdrop


def words(values):
    return " ".join(map(repr, values.tolist()))


def random_robot(rng, count):
    text = "<robot name='tree'><mujoco><compiler fusestatic='false'/></mujoco>"
    for link in range(count):
        text += f"<link name='link{link}'><visual><geometry><sphere radius='0.1'/></geometry></visual><inertial>"
        text += "<mass value='1'/><inertia ixx='1' iyy='1' izz='1' ixy='0' ixz='0' iyz='0'/></inertial></link>"
    for link in range(1, count):
        kind = rng.choice(["revolute", "continuous", "prismatic", "fixed"])
        text += f"<joint name='joint{link}' type='{kind}'><axis xyz='{words(rng.normal(size=3))}'/>"
        text += f"<parent link='link{rng.integers(max(link - 3, 0), link)}'/><child link='link{link}'/>"
        text += f"<origin xyz='{words(rng.uniform(-0.3, 0.3, 3))}' rpy='{words(rng.uniform(-3, 3, 3))}'/>"
        text += "<limit lower='-2' upper='2' effort='1' velocity='1'/></joint>"
    return text + "</robot>"


def check_against_mujoco(path, rng):
    peer = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(peer)
    data.qpos = rng.uniform(-1.5, 1.5, peer.nq)
    mujoco.mj_kinematics(peer, data)
    turns = peer.jnt_type == mujoco.mjtJoint.mjJNT_HINGE
    values = {peer.joint(i).name: value for i, value in enumerate(np.where(turns, np.degrees(data.qpos), data.qpos))}

    robot = dewdrop.Object(model=dewdrop.with_joints(dewdrop.load_model(path), values))
    scene = dewdrop.Scene(dewdrop.SceneCamera(position=(0, 0, 20), target=0), objects=[robot])
    (record,) = dewdrop.render(scene, size=(256, 256), mode="path", device="cpu", samples=1, objects=True).objects
    joints = {joint.name: joint.position for joint in record.joints}
    for name in values:
        x, y, z = data.xpos[peer.joint(name).bodyid[0]]
        assert joints[name] == pytest.approx((x, -z, 20 + y), abs=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_links_of_random_trees_are_where_mujoco_puts_them(tmp_path, seed):
    rng = np.random.default_rng(seed)
    (tmp_path / "tree.urdf").write_text(random_robot(rng, 20))
    check_against_mujoco(tmp_path / "tree.urdf", rng)


def test_links_of_a_real_arm_are_where_mujoco_puts_them(shared):
    check_against_mujoco(shared / "data/robots/kuka_iiwa/model.urdf", np.random.default_rng(0))
