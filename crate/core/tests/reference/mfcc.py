"""Prints the MFCCs that src/contours/mfcc.rs is tested against. Needs librosa."""

import librosa
import numpy as np

n = np.arange(400)
signal = 0.3 * np.sin(0.0037 * n * n) + 0.5 * np.sin(0.21 * n)
bands = librosa.feature.melspectrogram(
    y=np.pad(signal, 56), sr=16000, n_fft=512, win_length=400, window="hamming", center=False,
    n_mels=26, fmin=20, fmax=7200, htk=True, norm=None,
)
print(np.round(librosa.feature.mfcc(S=np.log(bands), n_mfcc=13)[1:, 0], 4).tolist())
