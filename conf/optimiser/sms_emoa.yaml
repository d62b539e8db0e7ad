# sms_emoa, with the other keys of optimiser=pymoo.
kind: pymoo
algorithm: sms_emoa
