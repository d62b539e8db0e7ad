# pymoo's SMS-EMOA. Its other keys are those of optimiser=pymoo.
kind: pymoo
algorithm: sms_emoa
