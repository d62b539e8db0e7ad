# A Dask cluster.
kind: dask
address: null # an existing scheduler, such as tcp://127.0.0.1:8786; a local cluster by default
