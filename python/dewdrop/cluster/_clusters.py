"""Starting workers. Dask runs any code that it is sent, so these listen on loopback unless told otherwise."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Iterator
from typing import Any

import dask.config
import distributed

from .._errors import Error
from ._spread import usable_gpus

LOOPBACK = "127.0.0.1"


def _keep_to_own_cores(count: int, dask_worker: distributed.Worker) -> None:
    """Otherwise each worker starts a thread for every core, and they spend most of their time waking each other."""
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[int(str(dask_worker.name)) % len(cores) :: count])


@contextlib.contextmanager
def local_client(workers: int | None = None) -> Iterator[distributed.Client]:
    """Worker processes on this machine, for a `with` block: by default one for each GPU, or one if there is none."""
    count = workers or max(len(usable_gpus()), 1)
    with (
        # By default, workers give memory back at once, so that each picture's arrays come as fresh pages.
        dask.config.set({"distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None}),
        distributed.LocalCluster(
            n_workers=count,
            threads_per_worker=1,
            memory_limit=0,
            host=LOOPBACK,
            dashboard_address=f"{LOOPBACK}:0",
            worker_dashboard_address=f"{LOOPBACK}:0",
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        client.run(_keep_to_own_cores, count)
        yield client


@contextlib.contextmanager
def slurm_client(jobs: int, *, host: str = LOOPBACK, **settings: Any) -> Iterator[distributed.Client]:
    """Slurm jobs of one worker each, for a `with` block. The settings are those of dask_jobqueue.SLURMCluster.

    Other nodes need a `host`, the address of this machine at which they reach the scheduler. That connection has TLS,
    with keys made for the run, unless `security` says otherwise.
    """
    on_interrupt = signal.getsignal(signal.SIGINT)
    import dask_jobqueue  # Only Slurm needs it.

    if signal.getsignal(signal.SIGINT) is not on_interrupt:  # The import makes Ctrl-C exit the program.
        signal.signal(signal.SIGINT, on_interrupt)

    is_local = host == LOOPBACK
    defaults = {
        "cores": 4,
        "memory": "8GB",
        "processes": 1,
        "security": None if is_local else True,
        "scheduler_options": {"host": host, "dashboard_address": f"{LOOPBACK}:0"},
        "worker_extra_args": ["--dashboard-address", f"{LOOPBACK}:0", *(["--host", LOOPBACK] if is_local else [])],
    }
    with (
        dask_jobqueue.SLURMCluster(**defaults | settings) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        # Dask would wait for ever for a job that Slurm refuses, or that no node can hold.
        trial = subprocess.run(["sbatch", "--test-only"], input=cluster.job_script(), capture_output=True, text=True)
        if trial.returncode:
            raise Error(f"Slurm would not run a worker; check its cores, memory and options:\n{trial.stderr.strip()}")
        cluster.scale(jobs=jobs)
        yield client
