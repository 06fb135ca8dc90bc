"""Work on many processes or machines, through Dask's `distributed`: pip install 'dewdrop[cluster]'.

`python -m dewdrop.cluster` spreads the frames of a shot, and datasets.generate() takes a client.
"""

from ._clusters import local_client as local_client, slurm_client as slurm_client
from ._spread import spread as spread
