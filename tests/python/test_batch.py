"""Arrays into a batch, and tensors out of it."""

import array
import ctypes
import gc
import os
import pickle

import numpy as np
import pytest

import dewdrop

WORLDS = 3
POSITIONS = np.array([[[0, 0, -5]], [[0, 0, -6]], [[0, 0, -7]]], np.float32)
DEPTHS = [4, 5, 6]


@pytest.fixture
def batch(wall, device):
    return dewdrop.Batch(wall, worlds=WORLDS, size=(16, 8), passes=["depth", "id"], device=device)


def middle(tensor):
    return np.asarray(tensor)[:, 0, 4, 8]


class OnlyDlpack:
    def __init__(self, values):
        self.__dlpack__, self.__dlpack_device__ = values.__dlpack__, values.__dlpack_device__


def test_each_world_has_its_own_poses_and_any_number_of_cameras(batch):
    cameras = np.tile(dewdrop.look_at([(0, 0, 0), (0, 0, -20)], (0, 0, -6)), (WORLDS, 1, 1, 1))
    images = batch.render(positions=POSITIONS, rotations=batch.rest_rotations, camera_to_world=cameras)
    assert batch.bodies == ["wall"] and list(images) == ["color", "depth", "id"]
    assert (images["color"].shape, images["color"].dtype) == ((WORLDS, 2, 8, 16, 4), np.uint8)
    assert np.asarray(images["depth"])[:, :, 4, 8] == pytest.approx(np.array([[4, 14], [5, 13], [6, 12]]), abs=1e-4)
    assert np.asarray(images["id"]).dtype == np.int32


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        OnlyDlpack,
        np.asfortranarray,
        lambda values: values.astype(np.float16),
        lambda values: values.astype(">f8"),
        lambda values: values.astype(np.int8),
        lambda values: memoryview(array.array("f", values.ravel())).cast("B").cast("f", values.shape),
    ],
)
def test_any_kind_of_array_goes_in(batch, convert):
    assert middle(batch.render(positions=convert(POSITIONS))["depth"]) == pytest.approx(DEPTHS, abs=1e-4)


def test_some_worlds_are_changed_alone(batch):
    assert middle(batch.render(worlds=[2, 0], positions=POSITIONS[1:])["depth"]) == pytest.approx([5, 6], abs=1e-4)
    batch.render(worlds=np.array([False, True, False]), visible=[[False]])
    assert middle(batch.render()["depth"]) == pytest.approx([6, 0, 5], abs=1e-4)
    with pytest.raises(ValueError, match="a mask of worlds"):
        batch.render(worlds=[False, True])


def test_a_tensor_is_shared_and_outlives_later_steps_and_its_batch(batch):
    tensor = batch.render(positions=POSITIONS)["depth"]
    assert middle(pickle.loads(pickle.dumps(tensor))) == pytest.approx(DEPTHS, abs=1e-4)
    assert not np.shares_memory(np.from_dlpack(tensor, device="cpu", copy=True), np.asarray(tensor))
    library = np if tensor.cuda_device is None else pytest.importorskip("cupy")
    kept = library.from_dlpack(tensor)
    assert library.shares_memory(kept, library.asarray(tensor))
    del tensor
    for _ in range(4):
        np.asarray(batch.render(positions=POSITIONS * 2)["depth"])
    batch.close()
    gc.collect()
    assert middle(kept.tolist()) == pytest.approx(DEPTHS, abs=1e-4)


def test_memory_stays_flat(batch):
    used = []
    for _ in range(30):
        images = batch.render(positions=POSITIONS)
        np.from_dlpack(images["color"], device="cpu")
        images["depth"].__dlpack__(), images["id"].__dlpack__(max_version=(1, 0))
        used.append(batch.memory_in_use)
    assert max(used[20:]) <= max(used[:10])


def test_a_lidar_measures_a_room(device):
    room = dewdrop.Scene(objects=[dewdrop.Object("room", shape=dewdrop.Primitive("box", size=(2, 4, 6)))])
    directions = dewdrop.spinning_lidar(beams=3, steps=8, elevations=(-90, 90))
    scan = dewdrop.Batch(room, worlds=2, device=device).scan(directions, np.eye(4)[None], scales=[[[1] * 3], [[2] * 3]])
    distances = np.asarray(scan["distance"]).reshape(2, 3, 8)
    assert distances[0, 1] == pytest.approx([1, 2**0.5, 2, 2**0.5] * 2, abs=1e-4)
    assert distances[1, ::2] == pytest.approx(6, abs=1e-4)


@pytest.mark.parametrize(
    ("arrays", "error", "message"),
    [
        ({"positions": np.zeros((WORLDS, 2, 3))}, dewdrop.Error, "positions"),
        ({"positions": POSITIONS * np.nan}, dewdrop.Error, "finite"),
        ({"positions": 1}, dewdrop.Error, "positions"),
        ({"positions": "here"}, TypeError, "positions: expected numbers"),
        ({"positions": POSITIONS.astype(complex)}, TypeError, "positions: expected numbers, not complex"),
        ({"positions": [[1, 2], [3]]}, ValueError, "positions: "),
        ({"position": POSITIONS}, TypeError, "no array position; it has positions"),
        ({"worlds": [-1]}, ValueError, "worlds"),
        ({"worlds": [WORLDS]}, dewdrop.Error, "world"),
    ],
)
def test_a_bad_array_is_named(batch, arrays, error, message):
    with pytest.raises(error, match=message):
        batch.render(**arrays)


def test_too_many_worlds_are_refused(wall, device):
    with pytest.raises(dewdrop.Error, match="use at most"):
        dewdrop.Batch(wall, worlds=10**9, device=device)


class OnCuda:
    """Passes host memory off as that of the stand-in for CUDA's driver, whose card is number 1."""

    def __init__(self, values):
        self.values = values

    def __dlpack_device__(self):
        return 2, 1

    def __dlpack__(self, *, stream):
        assert stream == 1
        capsule = self.values.__dlpack__()
        device_of(capsule)[:] = self.__dlpack_device__()
        return capsule


def device_of(capsule):
    pointer_in = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)
    address = pointer_in(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
    return (ctypes.c_int32 * 2).from_address(address + ctypes.sizeof(ctypes.c_void_p))


def batch_with_stand_in(scene, device, **options):
    if device.info.is_gpu or "DEWDROP_STAND_IN_CUDA" not in os.environ:
        pytest.skip("the stand-in for CUDA's driver is not in use")

    driver = ctypes.CDLL(os.environ["DEWDROP_STAND_IN_CUDA"])
    driver.stand_in_switch(True)
    try:
        return dewdrop.Batch(scene, worlds=WORLDS, passes=["depth"], device=device, **options)
    finally:
        driver.stand_in_switch(False)


def test_images_that_are_dropped_unread_do_not_spoil_the_next_arrays(wall, device):
    batch = batch_with_stand_in(wall, device, size=(256, 256))
    for _ in range(3):
        batch.render(positions=OnCuda(POSITIONS * 2))
    depth = np.asarray(batch.render(positions=OnCuda(POSITIONS))["depth"])
    assert depth[:, 0, 128, 128] == pytest.approx(DEPTHS, abs=1e-4)


def test_arrays_and_tensors_in_cudas_memory(wall, device, batch):
    with pytest.raises(dewdrop.Error, match="positions"):
        batch.render(positions=OnCuda(POSITIONS))
    batch = batch_with_stand_in(wall, device, size=(16, 8))
    depth = batch.render(positions=OnCuda(POSITIONS), visible=OnCuda(np.ones((WORLDS, 1), bool)))["depth"]
    assert batch.cuda_device == 1 and depth.__dlpack_device__() == (2, 1)
    capsule = depth.__dlpack__(stream=7)
    assert device_of(capsule)[:] == [2, 1]
    assert middle(depth) == pytest.approx(DEPTHS, abs=1e-4)
    assert np.array_equal(np.from_dlpack(depth, device="cpu"), np.asarray(depth))
    with pytest.raises(ValueError, match="positions: on a GPU it must be contiguous"):
        batch.render(positions=OnCuda(np.zeros((WORLDS, 1, 7), np.float32)[..., :3]))
    with pytest.raises(TypeError, match="not float16"):
        batch.render(positions=OnCuda(POSITIONS.astype(np.float16)))


def test_pytorch_goes_both_ways(batch):
    torch = pytest.importorskip("torch")
    place = "cpu" if batch.cuda_device is None else f"cuda:{batch.cuda_device}"
    depth = batch.render(positions=torch.tensor(POSITIONS, device=place, requires_grad=True))["depth"]
    first, second = torch.from_dlpack(depth), torch.from_dlpack(depth)
    assert first.data_ptr() == second.data_ptr() and first.device == torch.device(place)
    assert first[:, 0, 4, 8].tolist() == pytest.approx(DEPTHS, abs=1e-4)


@pytest.mark.parametrize("library", ["cupy", "jax.numpy"])
def test_other_libraries_go_both_ways(batch, library):
    arrays = pytest.importorskip(library)
    depth = arrays.from_dlpack(batch.render(positions=arrays.asarray(POSITIONS))["depth"])
    assert depth[:, 0, 4, 8].tolist() == pytest.approx(DEPTHS, abs=1e-4)


def test_poses_that_a_busy_stream_has_yet_to_write_are_waited_for(batch):
    torch = pytest.importorskip("torch")
    if batch.cuda_device is None:
        pytest.skip("there is no CUDA device")
    with torch.cuda.device(batch.cuda_device), torch.cuda.stream(torch.cuda.Stream()):
        wanted = torch.tensor(POSITIONS, device="cuda")
        positions, busy = 2 * wanted, torch.ones(8192, 8192, device="cuda")
        for _ in range(10):
            busy = busy @ busy / 8192
        positions.copy_(wanted * busy[0, 0])
        depth = torch.from_dlpack(batch.render(positions=positions)["depth"])
        assert depth[:, 0, 4, 8].tolist() == pytest.approx(DEPTHS, abs=1e-4)
