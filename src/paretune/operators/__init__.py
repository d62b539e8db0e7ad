"""The parts of evolutionary algorithms: sampling, selection, variation, survival and archives."""
