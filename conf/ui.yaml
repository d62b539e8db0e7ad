# Open the MLflow UI on the store, on loopback.
port: 5000 # on 127.0.0.1
store: mlruns # the folder of the store
