"""Prints pitch.txt: Praat's pitch every 50 ms of some EmoDB clips, 0 where unvoiced.

Usage: pitch.py EMODB. Needs praat-parselmouth.
"""

import sys

import numpy as np
import parselmouth

for name in ["03a01Nc", "08a02Tb", "09a01Fa", "10a02Wa", "11b02Ab", "13a04Fc", "15a05Lb", "16b03Wb"]:
    sound = parselmouth.Sound(f"{sys.argv[1]}/{name}.wav")
    pitch = sound.to_pitch(time_step=0.01, pitch_floor=65, pitch_ceiling=500)
    # Our frame i is centred on sample 160 i + 200.
    times = np.arange(0.0125, sound.duration - 0.0125, 0.05)
    print(name, *(round(np.nan_to_num(pitch.get_value_at_time(time))) for time in times))
