# Open the MLflow UI on the store, on loopback.
store: mlruns # the folder of the store
port: 5000
